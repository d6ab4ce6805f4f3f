#ifndef BLOOMLINE_REDIS_CLUSTER_LISTED_SERVERS_H_
#define BLOOMLINE_REDIS_CLUSTER_LISTED_SERVERS_H_

#include <map>
#include <mutex>
#include <vector>

#include "cluster/nodes.h"

namespace bloomline::redis::internal {

// Finds the primary among servers that are in no cluster. There, nothing tells
// a primary that its replica was promoted. Both then take commands, and each
// lacks the other's writes, so only asking all of them shows it.
// Safe for many threads.
class ListedServers {
 public:
  explicit ListedServers(Nodes* nodes) : nodes_(nodes) {}

  // Throws unless exactly one of the servers that answer is a primary, and no
  // silent one could have succeeded it.
  Address FindPrimary(const std::vector<Address>& servers, Deadline deadline);

 private:
  Address Choose(const std::vector<Pipeline>& pings, Deadline deadline);
  bool MayHaveSilentSuccessor(const Pipeline& primary,
                              const std::vector<Pipeline>& pings,
                              Deadline deadline);

  // Gives each server's answer or silence.
  std::vector<Pipeline> Ask(const std::vector<Address>& servers,
                            Deadline deadline);

  Nodes* const nodes_;
  std::mutex mutex_;
  std::map<Address, Deadline> skipped_until_;  // Those that did not answer.
};

}  // namespace bloomline::redis::internal

#endif  // BLOOMLINE_REDIS_CLUSTER_LISTED_SERVERS_H_
