#include "incidents.h"

#include <cstdio>
#include <utility>

#include "listener.h"

namespace bloomline::service {
namespace {

constexpr std::chrono::minutes kBetweenLines{1};

// While one node of a cluster is down, calls to the others still succeed. So a
// success ends an outage only after this long without a failure.
constexpr std::chrono::seconds kRecovery{2};

}  // namespace

Incidents::Incidents(prometheus::Registry* registry)
    : refusals_(prometheus::BuildCounter()
                    .Name("bloomline_refusals_total")
                    .Help("Error responses and closed connections, by reason.")
                    .Register(*registry)),
      redis_failures_(prometheus::BuildCounter()
                          .Name("bloomline_redis_failures_total")
                          .Help("Calls to Redis that failed, by reason.")
                          .Register(*registry)) {
  // Prometheus sees no increase in a series that first appears at 1.
  for (const char* reason : {"overloaded", "timed_out", "displaced"}) {
    refusals_.Add({{"reason", reason}});
  }
  redis_failures_.Add({{"reason", "unavailable"}});
}

void Incidents::Refused(int socket, const char* route,
                        const Response& response) {
  refusals_.Add({{"reason", response.error_code}}).Increment();
  std::string what =
      std::to_string(response.status) + " " + response.error_code;
  if (response.note != nullptr) what.append(": ").append(response.note);
  Log(what, "refused " + PeerOf(socket) + " on route " + route + ": " + what);
}

void Incidents::TimedOut(int socket) {
  Closed(socket, "timed_out", "it was slower than --request-timeout-ms");
}

void Incidents::Displaced(int socket) {
  Closed(socket, "displaced", "there are more than --max-connections");
}

void Incidents::Closed(int socket, const char* reason, const char* cause) {
  refusals_.Add({{"reason", reason}}).Increment();
  Log(reason, "closed the connection of " + PeerOf(socket) + ": " + cause);
}

void Incidents::NoteRedis(const redis::Status& status) {
  if (status.ok()) {
    if (outage_is_logged_ &&
        Clock::now() > last_unavailable_.load() + kRecovery &&
        outage_is_logged_.exchange(false)) {
      std::fputs("bloomline-serve: Redis answers again\n", stderr);
    }
    return;
  }
  const Response refusal = RefusalFor(status).ToResponse();
  if (refusal.status < 500) return;  // The caller's mistake.
  const std::string reason = refusal.error_code;
  redis_failures_.Add({{"reason", reason}}).Increment();
  const bool is_outage = reason == "unavailable";
  if (is_outage) last_unavailable_ = Clock::now();
  // The library's messages hold no key or secret.
  if (Log("Redis " + reason,
          "a call to Redis failed: " + reason + ": " + status.message()) &&
      is_outage) {
    outage_is_logged_ = true;
  }
}

bool Incidents::Log(const std::string& kind, const std::string& line) {
  std::string more;
  {
    const std::lock_guard lock(mutex_);
    Kind& seen = kinds_[kind];
    const Clock::time_point now = Clock::now();
    if (now < seen.quiet_until) {
      ++seen.unlogged;
      return false;
    }
    seen.quiet_until = now + kBetweenLines;
    if (const uint64_t unlogged = std::exchange(seen.unlogged, 0)) {
      more = " (and " + std::to_string(unlogged) + " since the last such line)";
    }
  }
  std::fprintf(stderr, "bloomline-serve: %s%s\n", line.c_str(), more.c_str());
  return true;
}

}  // namespace bloomline::service
