#ifndef BLOOMLINE_REDIS_CLUSTER_NODES_H_
#define BLOOMLINE_REDIS_CLUSTER_NODES_H_

#include <chrono>
#include <memory>
#include <string>
#include <vector>

#include "cluster/node_info.h"
#include "cluster/pool.h"

namespace bloomline::redis::internal {

// Leaves half of the time for what follows.
inline Deadline Halfway(Deadline deadline) {
  return deadline - (deadline - Clock::now()) / 2;
}

// Commands for one node, and what came of them.
struct Pipeline {
  explicit Pipeline(Address to) : address(std::move(to)) {}

  void Append(std::string_view command) {
    commands.append(command);
    ++count;
  }

  Address address;
  std::string commands;
  size_t count = 0;
  bool waits_for_replicas = false;

  Status status;  // The rest is set only if this is OK.
  std::vector<Reply> replies;
  std::shared_ptr<const NodeInfo> node;
};

// Sends commands to servers, by address. Safe for many threads.
class Nodes {
 public:
  explicit Nodes(const ClientOptions& options) : pool_(options) {}

  // Runs the pipelines side by side. A command may run twice, so each must be
  // safe to repeat.
  void Run(std::vector<Pipeline>* pipelines, Deadline deadline);

  // One command on one node. Throws if the node cannot be reached.
  Pipeline RunOne(const Address& address, std::string_view command,
                  Deadline deadline);

 private:
  class Exchange;

  Pool pool_;
};

}  // namespace bloomline::redis::internal

#endif  // BLOOMLINE_REDIS_CLUSTER_NODES_H_
