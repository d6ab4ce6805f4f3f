#ifndef BLOOMLINE_REDIS_CLUSTER_CLUSTER_H_
#define BLOOMLINE_REDIS_CLUSTER_CLUSTER_H_

#include <atomic>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "cluster/host_names.h"
#include "cluster/listed_servers.h"
#include "cluster/nodes.h"
#include "cluster/slots.h"

namespace bloomline::redis::internal {

// A command on the keys of one slot, and what came of it.
struct Request {
  Request(uint16_t key_slot, const std::vector<std::string_view>& words)
      : slot(key_slot), command(Encode(words)) {}

  // Throws unless the command succeeded.
  const redisReply& Result() const;

  uint16_t slot;
  std::string command;

  Reply reply;  // Null if it failed, and never an error.
  std::shared_ptr<const NodeInfo> node;  // The primary that replied.
  std::shared_ptr<const Status> failure;
};

// Run() gives up this long before its deadline.
inline constexpr std::chrono::milliseconds kRetryPause{5};

enum class Replicas { kIgnore, kWaitFor };

// Routes commands to the primaries of a cluster, or to a single server. It
// knows nothing of filters, and is safe for many threads.
class Cluster {
 public:
  explicit Cluster(const ClientOptions& options);

  // Pipelines the requests and follows redirects. Each succeeds or fails on its
  // own, and must be safe to repeat.
  void Run(std::vector<Request>* requests, Deadline deadline,
           Replicas replicas = Replicas::kIgnore);
  Request RunOne(Request request, Deadline deadline,
                 Replicas replicas = Replicas::kIgnore);

  // Asks a node afresh. Throws if none answers.
  std::vector<Address> Primaries(Deadline deadline);

  // Those that the cluster announces, or else those of the seeds. There are
  // none unless certificates are checked against the host that is dialled.
  HostNames FindHostNames(Deadline deadline);

  Nodes& nodes() { return nodes_; }

 private:
  struct Hop;

  std::shared_ptr<const SlotMap> CurrentMap(Deadline deadline);
  std::shared_ptr<const SlotMap> LoadMap(Deadline deadline);
  void Suspect(const Address& address);
  std::vector<Hop> RunHops(std::vector<Hop> hops, Deadline deadline,
                           Replicas replicas);
  bool Settle(Reply reply, const Pipeline& pipeline, Hop* hop);

  Nodes nodes_;
  std::vector<Address> seeds_;
  const bool verifies_hosts_;

  // With several seeds that are in no cluster, no map is kept: each run finds
  // the primary afresh.
  std::atomic<bool> has_listed_servers_ = false;
  ListedServers listed_servers_{&nodes_};

  std::mutex mutex_;
  std::vector<Address> informants_;  // Whom to ask for the map, best first.
  std::shared_ptr<const SlotMap> map_;
  bool map_is_doubted_ = false;
  Deadline next_load_;
};

}  // namespace bloomline::redis::internal

#endif  // BLOOMLINE_REDIS_CLUSTER_CLUSTER_H_
