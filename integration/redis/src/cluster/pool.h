#ifndef BLOOMLINE_REDIS_CLUSTER_POOL_H_
#define BLOOMLINE_REDIS_CLUSTER_POOL_H_

#include <sys/types.h>

#include <chrono>
#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "cluster/connection.h"

namespace bloomline::redis::internal {

using Clock = std::chrono::steady_clock;

// Idle connections, by address. It opens those to one node in turn, and rests
// in between: otherwise a burst of calls brings a storm of TLS handshakes,
// whose delay holds up more calls, which bring more handshakes.
class Pool {
 public:
  class Lease;

  explicit Pool(const ClientOptions& options);

 private:
  struct Node {
    bool MayOpen() const;
    void WakeWaiters();

    std::vector<std::unique_ptr<Connection>> idle;
    bool is_opening = false;
    size_t leased = 0;  // The one that is opening too.
    Clock::time_point rests_until;
    std::deque<Lease*> waiting;
  };

  std::optional<TlsContext> tls_;
  std::string login_;
  std::mutex mutex_;
  pid_t process_ = 0;
  std::map<Address, Node> nodes_;
};

// One thread's use of a connection, or its place in the queue for one.
class Pool::Lease {
 public:
  static constexpr std::chrono::milliseconds kRecheck{20};

  Lease(Pool* pool, const Address& address);
  Lease(const Lease&) = delete;
  Lease& operator=(const Lease&) = delete;
  ~Lease();

  // Never blocks. After false, try again once wake_fd() is readable, or else
  // after kRecheck, as the end of a rest wakes nobody.
  bool TryAcquire();
  int wake_fd() const { return wake_fd_; }

  Connection* connection() const { return connection_.get(); }
  bool was_idle() const { return was_idle_; }

  // Starts the rest before another is opened, if this one has logged in.
  void NoteProgress();

  // Without this, the connection is closed.
  void Return();

 private:
  friend struct Node;

  Pool* const pool_;
  const Address address_;
  Node* node_;
  std::unique_ptr<Connection> connection_;
  int wake_fd_ = -1;
  std::optional<Clock::time_point> opening_since_;
  bool is_leased_ = false;
  bool was_idle_ = false;
};

}  // namespace bloomline::redis::internal

#endif  // BLOOMLINE_REDIS_CLUSTER_POOL_H_
