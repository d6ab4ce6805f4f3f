#ifndef BLOOMLINE_REDIS_CLUSTER_NODE_INFO_H_
#define BLOOMLINE_REDIS_CLUSTER_NODE_INFO_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "cluster/address.h"

namespace bloomline::redis::internal {

// Who a node was just after it ran some commands.
struct NodeInfo {
  struct Replica {
    Address address;
    uint64_t offset = 0;
    bool has_writes = false;  // It has confirmed those commands' effects.
  };

  // From the text of INFO REPLICATION.
  static NodeInfo Parse(std::string_view info);

  // Sets `has_writes`, after a WAIT that followed `before` and gave
  // `confirmed`.
  void MarkReplicas(const NodeInfo& before, int64_t confirmed);

  std::string run_id;  // Of the process.
  bool is_cluster = false;
  bool is_primary = false;

  // The replication id changes whenever a primary may have lost a write: on a
  // restart, and on a promotion, which also keeps the one before.
  std::string history;
  std::string previous_history;

  uint64_t offset = 0;
  std::vector<Replica> replicas;  // Those online.
};

// The value of the line "name:value" in a reply to INFO, or nothing.
std::string_view InfoField(std::string_view info, std::string_view name);

// The same as a number, or zero.
uint64_t InfoNumber(std::string_view info, std::string_view name);

}  // namespace bloomline::redis::internal

#endif  // BLOOMLINE_REDIS_CLUSTER_NODE_INFO_H_
