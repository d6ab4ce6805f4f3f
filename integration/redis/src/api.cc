// The public classes: they check arguments, and turn failures into a Status.

#include <algorithm>
#include <cstdlib>

#include "bloomline/internal/secrets.h"
#include "bloomline/redis.h"
#include "filter/begin_rebuild.h"
#include "filter/keys.h"
#include "filter/listing.h"
#include "filter/rebuild.h"
#include "filter/removal.h"
#include "filter/stats.h"

namespace bloomline::redis {
namespace {

using internal::Attempt;
using internal::Failure;
using internal::IfExists;
using internal::OtherSecret;
using internal::RebuildState;

void Require(bool holds, const char* cause) {
  if (!holds) throw Failure(Status::Code::kInvalidArgument, cause);
}

template <typename State>
State& Opened(const std::shared_ptr<State>& state) {
  Require(state != nullptr,
          "the client, filter or rebuild has not been opened");
  return *state;
}

void FindSecret(const std::string& file, const char* variable,
                std::string* secret) {
  Require(secret->empty() || file.empty(),
          "give a secret or password, or its file, but not both");
  if (!secret->empty()) return;
  const Status status = internal::ReadSecret(file, variable, secret);
  if (!status.ok()) throw Failure(status);
}

// Whether $BLOOMLINE_REDIS names servers, and none of these.
bool EnvironmentNamesOthers(const std::vector<std::string>& addresses) {
  const char* const variable = std::getenv("BLOOMLINE_REDIS");
  if (variable == nullptr || *variable == '\0') return false;
  const std::string listed = "," + std::string(variable) + ",";
  return std::none_of(
      addresses.begin(), addresses.end(), [&](const std::string& address) {
        return listed.find("," + address + ",") != std::string::npos;
      });
}

// The password in the environment belongs to the servers that it names.
void FindPassword(ClientOptions* options) {
  const bool is_given =
      !options->password.empty() || !options->password_file.empty();
  FindSecret(options->password_file, "BLOOMLINE_REDIS_PASSWORD",
             &options->password);
  if (is_given || options->password.empty() ||
      !EnvironmentNamesOthers(options->addresses)) {
    return;
  }
  options->password.clear();
  Require(options->user.empty(), internal::kNeedsOwnPassword);
}

ClientOptions Completed(ClientOptions options) {
  FindSecret(options.secret_file, "BLOOMLINE_SECRET", &options.secret);
  FindPassword(&options);
  Require(!options.secret.empty(),
          "there is no secret: name its file, or set BLOOMLINE_SECRET");
  Require(options.secret.size() >= 16 && options.secret.size() <= 4096,
          "the secret must have 16 to 4096 bytes");
  Require(
      options.timeout.count() > 0 && options.timeout <= std::chrono::hours(1),
      "the time-out must be between 1 ms and an hour");
  Require(options.cert_file.empty() == options.key_file.empty(),
          "a client certificate and its key file go together");
  Require(
      options.tls || (options.ca_file.empty() && options.cert_file.empty() &&
                      options.server_name.empty()),
      "a certificate or server name is given, but TLS is off");
  return options;
}

Status BuildEmpty(const std::shared_ptr<internal::FilterState>& filter,
                  const SharedFilterOptions& options, IfExists if_exists) {
  return Attempt([&] {
    RebuildState(filter, BeginRebuild(Opened(filter), options, if_exists))
        .CommitEmpty();
  });
}

// `call` returns a warning, which is usually empty.
template <typename Call>
Status AttemptWithWarning(const Call& call) noexcept {
  std::string warning;
  Status status = Attempt([&] { warning = call(); });
  if (!status.ok()) return status;
  return {status.code(), status.message(), std::move(warning)};
}

}  // namespace

Status Client::Create(const ClientOptions& options, Client* client) noexcept {
  return Attempt([&] {
    client->state_ =
        std::make_shared<internal::ClientState>(Completed(options));
  });
}

Status Client::Ping() const noexcept {
  return Attempt([&] {
    internal::ClientState& client = Opened(state_);
    client.cluster.Primaries(internal::Clock::now() + client.options.timeout);
  });
}

Status Client::List(std::vector<std::string>* names) const noexcept {
  return Attempt([&] { *names = ListFilters(Opened(state_)); });
}

Status Client::Open(std::string_view name,
                    SharedFilter* filter) const noexcept {
  return Attempt([&] {
    Opened(state_);
    filter->state_ = std::make_shared<internal::FilterState>(state_, name);
  });
}

Status SharedFilter::Create(const SharedFilterOptions& options) const noexcept {
  return BuildEmpty(state_, options, IfExists::kRefuse);
}

Status SharedFilter::Reset() const noexcept {
  return BuildEmpty(state_, {}, IfExists::kReplace);
}

Status SharedFilter::AddBatch(const std::string_view* keys,
                              size_t count) const noexcept {
  return Attempt([&] { AddKeys(Opened(state_), keys, count); });
}

Answer SharedFilter::Query(std::string_view key) const noexcept {
  Answer answer;
  (void)QueryBatch(&key, 1, &answer);
  return answer;
}

Status SharedFilter::QueryBatch(const std::string_view* keys, size_t count,
                                Answer* answers) const noexcept {
  std::fill_n(answers, count, Answer::kUnknown);
  return Attempt([&] { QueryKeys(Opened(state_), keys, count, answers); });
}

Status SharedFilter::BeginRebuild(const SharedFilterOptions& options,
                                  Rebuild* rebuild) const noexcept {
  return Attempt([&] {
    rebuild->state_ = std::make_shared<RebuildState>(
        state_,
        internal::BeginRebuild(Opened(state_), options, IfExists::kReplace));
  });
}

Status SharedFilter::ResumeRebuild(std::string_view id,
                                   Rebuild* rebuild) const noexcept {
  return Attempt([&] {
    Opened(state_);
    rebuild->state_ = RebuildState::Resume(state_, id);
  });
}

Status SharedFilter::AbortRebuild() const noexcept {
  return Attempt([&] { AbortAnyRebuild(Opened(state_)); });
}

Status SharedFilter::Drop() const noexcept {
  return Attempt([&] { DropFilter(Opened(state_), OtherSecret::kRefuse); });
}

Status SharedFilter::ForceDrop() const noexcept {
  return AttemptWithWarning(
      [&] { return DropFilter(Opened(state_), OtherSecret::kAllow); });
}

Status SharedFilter::Stats(SharedFilterStats* stats) const noexcept {
  return Attempt([&] { *stats = StatsOf(Opened(state_)); });
}

const std::string& Rebuild::id() const noexcept {
  static const std::string none;
  return state_ ? state_->id_text() : none;
}

Status Rebuild::AddBatch(const std::string_view* keys, size_t count) noexcept {
  return Attempt([&] { Opened(state_).Add(keys, count); });
}

Status Rebuild::Flush() noexcept {
  return Attempt([&] { Opened(state_).Flush(); });
}

Status Rebuild::Commit() noexcept {
  return Attempt([&] { Opened(state_).Commit(std::nullopt); });
}

Status Rebuild::CommitAtLeast(uint64_t min_keys) noexcept {
  return AttemptWithWarning([&] { return Opened(state_).Commit(min_keys); });
}

Status Rebuild::Abort() noexcept {
  return Attempt([&] { Opened(state_).Abort(); });
}

}  // namespace bloomline::redis
