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
using Deadline = Clock::time_point;

// Shares connections among calls, by address. It rests between opening those to
// one node: otherwise a burst of calls brings a storm of TLS handshakes, whose
// delay holds up more calls, which bring more handshakes.
class Pool {
 public:
  class Lease;

  explicit Pool(const ClientOptions& options);

 private:
  struct Node {
    // Grants the waiting leases what it can.
    void Serve();

    std::vector<std::unique_ptr<Connection>> idle;
    std::deque<Lease*> waiting;
    size_t working = 0;  // Leases whose connection should soon be free.
    Clock::time_point rests_until;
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

  Lease(Pool* pool, const Address& address, Deadline deadline);
  Lease(const Lease&) = delete;
  Lease& operator=(const Lease&) = delete;
  ~Lease();

  // Blocks only to look up a name. After false, try again once wake_fd() is
  // readable, or else after kRecheck, as the end of a rest wakes nobody.
  bool TryAcquire();
  int wake_fd() const { return wake_fd_; }

  Connection* connection() const { return connection_.get(); }
  bool was_idle() const { return was_idle_; }

  // Starts the rest before another is opened, if this one has logged in.
  void NoteProgress();

  // The server may keep this connection for long, so others need their own.
  void NoteBlocking();

  // Without this, the connection is closed when the lease ends.
  void Return() { spare_ = std::move(connection_); }

 private:
  friend struct Node;

  // Null lets it open one.
  void Grant(std::unique_ptr<Connection> idle);

  Pool* const pool_;
  const Address address_;
  const Clock::time_point is_late_from_;
  std::unique_ptr<Connection> connection_;
  std::optional<Clock::time_point> opening_since_;
  bool was_idle_ = false;

  // While it waits, these need the pool's lock.
  Node* node_;
  std::unique_ptr<Connection> spare_;  // Granted but not taken, or returned.
  int wake_fd_ = -1;
  bool is_working_ = false;
};

}  // namespace bloomline::redis::internal

#endif  // BLOOMLINE_REDIS_CLUSTER_POOL_H_
