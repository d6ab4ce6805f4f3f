#ifndef BLOOMLINE_SERVICE_CONNECTIONS_H_
#define BLOOMLINE_SERVICE_CONNECTIONS_H_

#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <thread>
#include <unordered_map>

#include "incidents.h"

namespace bloomline::service {

// Closes the connections of clients that are too slow, and makes room for new
// ones. libmicrohttpd alone restarts its time-out at each byte, and at its
// limit turns away every newcomer, health checks included.
//
// A connection is named by its socket, which must stay open until Remove().
class Connections {
 public:
  // Kept beyond `max_admitted`, so that a health check always finds a place.
  static constexpr unsigned kSpare = 32;

  enum class Phase {
    kIdle,
    kReceiving,
    kWorking,  // Has no deadline here, as each call to Redis has its own.
    kSending,
  };

  Connections(unsigned max_admitted, std::chrono::milliseconds timeout,
              Incidents* incidents);
  Connections(const Connections&) = delete;
  Connections& operator=(const Connections&) = delete;
  ~Connections();

  // Past the limit, this displaces the one that has waited the longest without
  // being admitted.
  void Add(int socket);
  void Remove(int socket);

  // Starts the phase's clock, unless the connection is in it already.
  void Enter(int socket, Phase phase);

  // Protects it from being displaced until it is idle again. Returns false if
  // `max_admitted` others are.
  bool Admit(int socket);

 private:
  using Clock = std::chrono::steady_clock;

  struct Connection {
    Phase phase = Phase::kIdle;
    Clock::time_point since = Clock::now();
    uint64_t received_when_idle = 0;
    bool admitted = false;
  };
  using Table = std::unordered_map<int, Connection>;

  void Watch();

  // These need the lock.
  void CloseOverdue();
  Table::iterator Close(Table::iterator entry);
  Table::iterator Forget(Table::iterator entry);

  const unsigned max_admitted_;
  const std::chrono::milliseconds timeout_;
  Incidents* const incidents_;
  std::mutex mutex_;
  std::condition_variable stop_;
  bool stopping_ = false;
  Table open_;
  size_t admitted_ = 0;
  std::thread watcher_;  // Last, as it uses the others at once.
};

}  // namespace bloomline::service

#endif  // BLOOMLINE_SERVICE_CONNECTIONS_H_
