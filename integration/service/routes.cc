#include "routes.h"

#include <cstdio>
#include <optional>
#include <string_view>

#include "bodies.h"
#include "listener.h"

namespace bloomline::service {
namespace {

using Code = redis::Status::Code;

// The parts of a path that vary.
struct Names {
  std::string filter;
  std::string rebuild;
};

class Call {
 public:
  Call(Service* service, const Names& names, const std::string& body,
       int socket)
      : service_(service), names_(names), body_(body), socket_(socket) {
    if (names.filter.empty()) return;
    const redis::Status status = service->filters.Open(names.filter, &served_);
    if (!status.ok()) throw RefusalFor(status);
  }

  Response Health() { return {200, "ok\n", "text/plain"}; }

  Response Ready() {
    const redis::Status status = service_->filters.client().Ping();
    Note(status);
    if (status.ok()) return Health();
    // Anyone may ask, so the answer names no address.
    throw Refusal(503, "unavailable", "Redis cannot be reached");
  }

  Response Scrape() {
    return {200, service_->metrics.Collect(&service_->filters),
            "text/plain; version=0.0.4"};
  }

  Response List() {
    ReadNothing(body_);
    std::vector<std::string> names;
    Check(service_->filters.client().List(&names));
    return {200, WriteNames(names)};
  }

  Response Create() {
    Check(filter().Create(ReadFilterOptions(body_)));
    return {201, "{}\n"};
  }

  Response Inspect() {
    redis::SharedFilterStats stats;
    Check(filter().Stats(&stats));
    return {200, WriteStats(stats)};
  }

  Response Drop() {
    Response response = ReadForce(body_)
                            ? Logged("forced drop", filter().ForceDrop())
                            : Logged("drop", filter().Drop());
    served_->has_existed = false;
    return response;
  }

  Response Reset() {
    ReadNothing(body_);
    return Logged("reset", filter().Reset());
  }

  Response Add() {
    const std::vector<std::string_view> keys = Keys();
    Check(filter().AddBatch(keys.data(), keys.size()));
    if (!keys.empty()) served_->has_existed = true;
    served_->added += keys.size();
    return {200, WriteAdded(keys.size())};
  }

  Response Query() {
    const std::vector<std::string_view> keys = Keys();
    std::vector<redis::Answer> answers(keys.size());
    const redis::Status cause =
        filter().QueryBatch(keys.data(), keys.size(), answers.data());
    if (cause.code() == Code::kNotFound) Check(cause);
    Note(cause);
    if (cause.ok() && !keys.empty()) served_->has_existed = true;
    for (const auto answer : answers)
      ++served_->answers[static_cast<size_t>(answer)];
    return {200, WriteAnswers(answers, cause)};
  }

  Response BeginRebuild() {
    redis::Rebuild rebuild;
    Check(filter().BeginRebuild(ReadFilterOptions(body_), &rebuild));
    Response response = {201, WriteRebuild(rebuild.id())};
    response.headers = {{"Location", "/v1/filters/" + names_.filter +
                                         "/rebuilds/" + rebuild.id()}};
    return response;
  }

  Response AddToRebuild() {
    const std::vector<std::string_view> keys = Keys();
    redis::Rebuild rebuild = Resume();
    Check(rebuild.AddBatch(keys.data(), keys.size()));
    Check(rebuild.Flush());
    return {200, WriteAdded(keys.size())};
  }

  Response Commit() {
    const std::optional<uint64_t> min_keys = ReadMinKeys(body_);
    redis::Rebuild rebuild = Resume();
    return Logged("commit", min_keys ? rebuild.CommitAtLeast(*min_keys)
                                     : rebuild.Commit());
  }

  Response Abort() {
    return WithoutBody([&] { return Resume().Abort(); });
  }

  Response AbortAny() {
    return WithoutBody([&] { return filter().AbortRebuild(); });
  }

 private:
  const redis::SharedFilter& filter() const { return served_->filter; }

  std::vector<std::string_view> Keys() {
    keys_ = ReadKeys(body_, service_->max_batch_keys);
    return {keys_.begin(), keys_.end()};
  }

  redis::Rebuild Resume() {
    redis::Rebuild rebuild;
    Check(filter().ResumeRebuild(names_.rebuild, &rebuild));
    return rebuild;
  }

  Response WithoutBody(const std::function<redis::Status()>& act) {
    ReadNothing(body_);
    Check(act());
    return {204};
  }

  // For a call that forgets keys. A failure is logged too, as Redis may have
  // made the change and not replied. The filter's name is valid by now, and the
  // library's messages hold no key or secret.
  Response Logged(const char* action, const redis::Status& status) {
    std::string outcome = status.ok() ? "done" : "failed: " + status.message();
    if (!status.warning().empty()) outcome += "; warning: " + status.warning();
    std::fprintf(stderr, "bloomline-serve: %s of %s by %s: %s\n", action,
                 names_.filter.c_str(), PeerOf(socket_).c_str(),
                 outcome.c_str());
    Check(status);
    Response response = {204};
    if (status.warning().empty()) return response;
    response.headers = {{"Bloomline-Warning", status.warning()}};
    return response;
  }

  void Note(const redis::Status& status) {
    service_->metrics.incidents().NoteRedis(status);
  }

  void Check(const redis::Status& status) {
    Note(status);
    if (status.ok()) return;
    if (status.code() == Code::kNotFound) service_->filters.Forget(*served_);
    throw RefusalFor(status);
  }

  Service* service_;
  const Names& names_;
  const std::string& body_;
  int socket_;
  std::shared_ptr<ServedFilter> served_;
  std::vector<std::string> keys_;
};

struct Entry {
  const char* name;
  std::string_view method;
  std::string_view path;  // With '*' for each of the Names, in order.
  Role role;
  Response (Call::*handle)();
};

constexpr Entry kRoutes[] = {
    {"query", "POST", "/v1/filters/*/query", Role::kUser, &Call::Query},
    {"add", "POST", "/v1/filters/*/add", Role::kUser, &Call::Add},
    {"inspect", "GET", "/v1/filters/*", Role::kUser, &Call::Inspect},
    {"list", "GET", "/v1/filters", Role::kAdmin, &Call::List},
    {"create", "PUT", "/v1/filters/*", Role::kAdmin, &Call::Create},
    {"drop", "DELETE", "/v1/filters/*", Role::kAdmin, &Call::Drop},
    {"reset", "POST", "/v1/filters/*/reset", Role::kAdmin, &Call::Reset},
    {"begin_rebuild", "POST", "/v1/filters/*/rebuilds", Role::kAdmin,
     &Call::BeginRebuild},
    {"add_to_rebuild", "POST", "/v1/filters/*/rebuilds/*/add", Role::kAdmin,
     &Call::AddToRebuild},
    {"commit_rebuild", "POST", "/v1/filters/*/rebuilds/*/commit", Role::kAdmin,
     &Call::Commit},
    {"abort_rebuild", "DELETE", "/v1/filters/*/rebuilds/*", Role::kAdmin,
     &Call::Abort},
    {"abort_any_rebuild", "DELETE", "/v1/filters/*/rebuilds", Role::kAdmin,
     &Call::AbortAny},
    {"metrics", "GET", "/metrics", Role::kUser, &Call::Scrape},
    {"health", "GET", "/healthz", Role::kAnyone, &Call::Health},
    {"ready", "GET", "/readyz", Role::kAnyone, &Call::Ready},
};

std::optional<Names> Match(std::string_view pattern, std::string_view path) {
  Names names;
  for (const char expected : pattern) {
    if (path.empty()) return std::nullopt;
    const size_t size =
        expected == '*' ? std::min(path.find('/'), path.size()) : 1;
    if (expected == '*' ? size == 0 : path[0] != expected) return std::nullopt;
    if (expected == '*') {
      (names.filter.empty() ? names.filter : names.rebuild) =
          path.substr(0, size);
    }
    path.remove_prefix(size);
  }
  if (!path.empty()) return std::nullopt;
  return names;
}

}  // namespace

Dispatch Route(Service* service, const Request& request) {
  const std::string method = request.method == "HEAD" ? "GET" : request.method;
  std::string allowed;
  for (const Entry& entry : kRoutes) {
    std::optional<Names> names = Match(entry.path, request.path);
    if (!names) continue;
    if (entry.method != method) {
      allowed.append(allowed.empty() ? "" : ", ").append(entry.method);
      continue;
    }
    const bool is_monitoring = entry.path.rfind("/v1/", 0) != 0;
    try {
      service->tokens.Check(request.authorization, entry.role);
      // Ignoring "?key_format=hex" would add other keys than were meant.
      if (request.has_query && !is_monitoring) {
        throw Refusal(400, "invalid_argument",
                      "this route takes no query string; use its JSON body");
      }
    } catch (const Refusal& refusal) {
      return {entry.name, nullptr, refusal.ToResponse()};
    }
    Dispatch dispatch = {
        entry.name, [service, &entry, found = *names,
                     socket = request.socket](const std::string& body) {
          return (Call(service, found, body, socket).*entry.handle)();
        }};
    dispatch.is_monitoring = is_monitoring;
    return dispatch;
  }
  if (allowed.empty()) {
    return {
        "none", nullptr,
        Refusal(404, "no_such_route", "there is no such route").ToResponse()};
  }
  Response response =
      Refusal(405, "wrong_method", "this route takes " + allowed).ToResponse();
  response.headers = {{"Allow", allowed}};
  return {"none", nullptr, response};
}

}  // namespace bloomline::service
