#ifndef BLOOMLINE_REDIS_FILTER_HOMES_H_
#define BLOOMLINE_REDIS_FILTER_HOMES_H_

// Decides which primary's copy of a Redis key can be believed.

#include <map>
#include <optional>
#include <string>

#include "cluster/cluster.h"
#include "filter/manifest.h"

namespace bloomline::redis::internal {

// For a key that had `home` and was found on `node`: the home that it has now.
// That is the same one, an heir that has been promoted, or else lost.
Home FollowHome(const Home& home, const NodeInfo& node);

// Outside a cluster, an heir that no longer follows `node` may have been
// promoted and have taken adds. Returns such an heir, or null.
const Heir* FindPossibleSuccessor(const Home& home, const NodeInfo& node);

// Throws unless each heir has confirmed what was just written to `node`.
void CheckHeirsHaveWrites(const Home& home, const NodeInfo& node);

// Of the manifest and its active shards, the fewest heirs that one has which
// could take over now: the same process, still following the same primary.
uint32_t FewestAbleHeirs(Cluster* cluster, const Manifest& manifest,
                         Deadline deadline);

// For keys that were all read at about the same time. It keeps what it learns.
class HomeFinder {
 public:
  HomeFinder(Cluster* cluster, Trust trust, Deadline deadline)
      : cluster_(cluster), trust_(trust), deadline_(deadline) {}

  // For a key that is known to be complete on `node`.
  Home HomeOn(const NodeInfo& node);

 private:
  Heir AwaitHeir(const NodeInfo& node, const Address& replica);

  Cluster* cluster_;
  Trust trust_;
  Deadline deadline_;
  std::map<std::pair<std::string, uint64_t>, Home> homes_;
  std::optional<HostNames> host_names_;
};

}  // namespace bloomline::redis::internal

#endif  // BLOOMLINE_REDIS_FILTER_HOMES_H_
