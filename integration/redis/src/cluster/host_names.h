#ifndef BLOOMLINE_REDIS_CLUSTER_HOST_NAMES_H_
#define BLOOMLINE_REDIS_CLUSTER_HOST_NAMES_H_

// A primary's INFO gives its replicas by IP address, while their certificates
// may name only their hosts. These map the one to the other.

#include <map>
#include <vector>

#include "cluster/address.h"
#include "cluster/protocol.h"

namespace bloomline::redis::internal {

using HostNames = std::map<Address, Address>;

inline Address ToDial(const Address& replica, const HostNames& names) {
  const auto found = names.find(replica);
  return found != names.end() ? found->second : replica;
}

// From the reply to CLUSTER SHARDS: what the cluster tells clients to dial.
// CLUSTER SLOTS would leave out a replica that has yet to receive a write.
HostNames ParseHostNames(const redisReply& shards);

// Looks each one up, and leaves out those that are not found.
HostNames ResolveHostNames(const std::vector<Address>& hosts);

}  // namespace bloomline::redis::internal

#endif  // BLOOMLINE_REDIS_CLUSTER_HOST_NAMES_H_
