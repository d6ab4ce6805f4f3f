#ifndef BLOOMLINE_SERVICE_INCIDENTS_H_
#define BLOOMLINE_SERVICE_INCIDENTS_H_

#include <prometheus/counter.h>
#include <prometheus/registry.h>

#include <atomic>
#include <chrono>
#include <cstdint>
#include <map>
#include <mutex>
#include <string>

#include "bloomline/redis.h"
#include "http.h"

namespace bloomline::service {

// Counts what goes wrong, and logs each kind of it at most once a minute. No
// line holds text from a request, as any of that could be a key or a token.
class Incidents {
 public:
  explicit Incidents(prometheus::Registry* registry);

  // Each takes the client's socket.
  void Refused(int socket, const char* route, const Response& response);
  void TimedOut(int socket);
  void Displaced(int socket);

  // Takes the outcome of any call to Redis.
  void NoteRedis(const redis::Status& status);

 private:
  using Clock = std::chrono::steady_clock;

  struct Kind {
    Clock::time_point quiet_until;
    uint64_t unlogged = 0;
  };

  void Closed(int socket, const char* reason, const char* cause);

  // Returns false if it is too soon after the last line of its kind.
  bool Log(const std::string& kind, const std::string& line);

  prometheus::Family<prometheus::Counter>& refusals_;
  prometheus::Family<prometheus::Counter>& redis_failures_;
  std::atomic<bool> outage_is_logged_ = false;
  std::atomic<Clock::time_point> last_unavailable_ = {};
  std::mutex mutex_;
  std::map<std::string, Kind> kinds_;
};

}  // namespace bloomline::service

#endif  // BLOOMLINE_SERVICE_INCIDENTS_H_
