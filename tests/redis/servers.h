#ifndef BLOOMLINE_TESTS_REDIS_SERVERS_H_
#define BLOOMLINE_TESTS_REDIS_SERVERS_H_

// Real Redis servers on loopback. $BLOOMLINE_TEST_REDIS_SERVER names another
// program to run, such as valkey-server.

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "bloomline/redis.h"
#include "cluster/nodes.h"
#include "redis/process.h"
#include "support/scratch_folder.h"

namespace bloomline::redis::test {

using Words = std::vector<std::string>;

inline constexpr char kManifest[] = "bloomline:f:manifest";
inline constexpr char kSecret[] = "the secret of the tests";

// Polls for up to 30 seconds.
bool Eventually(const std::function<bool()>& holds);

const ScratchFolder& Certificates();

class Server {
 public:
  enum class Mode { kPlain, kTls, kTlsCluster };

  explicit Server(Mode mode = Mode::kPlain);

  const std::string& port() const { return port_; }
  const std::string& bus_port() const { return bus_port_; }
  ClientOptions Options() const;

  // The reply's texts and numbers, flattened. An error is its text.
  Words Call(const Words& command);
  std::string Text(const Words& command) { return Call(command).at(0); }
  std::string Info(const std::string& field);

  bool is_running() const { return process_.has_value(); }
  void Signal(int number) const { process_->Signal(number); }
  void Kill() { process_.reset(); }
  void Restart();

  // A line of configuration, from the next restart on.
  void Configure(const std::string& line) { settings_ += "\n" + line; }

  std::string TakeSnapshot();
  void RestartFrom(const std::string& snapshot);

 private:
  bool Start();

  Mode mode_;
  ScratchFolder folder_;
  std::string port_;
  std::string bus_port_;
  std::string settings_;
  std::optional<Process> process_;
  std::optional<internal::Nodes> connections_;
};

// Three primaries with a replica each, over TLS.
class TestCluster {
 public:
  TestCluster();

  ClientOptions Options() const;

  std::vector<Server*> Running();
  std::vector<Server*> Primaries();
  Server& OwnerOf(const std::string& key);
  Server& PrimaryOtherThan(const Server& other);
  Server& ReplicaOf(Server& primary);

  // Until the running nodes agree, and each replica is in step.
  void Settle();

  // For one whose primary is dead. No replica takes over by itself, as a busy
  // machine would then fail over at random.
  void Promote(Server& replica);

  // Moves the key's slot as redis-cli does, with pauses between the steps.
  // `once_open` runs when the slot is open, before any key has moved.
  void Migrate(const std::string& key, Server& to,
               const std::function<void()>& once_open = {});

  // Joins a new primary, which has no slot and no replica.
  Server& AddPrimary();

 private:
  std::vector<std::unique_ptr<Server>> servers_;
};

// Outside a cluster. Returns once the replica is in step.
void Follow(Server& replica, Server& primary);

SharedFilter Open(const ClientOptions& options, const std::string& name = "f");

// The names of the shards that the server holds.
Words ShardsOn(Server& server, const std::string& name = "f");

}  // namespace bloomline::redis::test

#endif  // BLOOMLINE_TESTS_REDIS_SERVERS_H_
