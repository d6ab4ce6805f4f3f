#include "cluster/node_info.h"

#include <algorithm>
#include <charconv>

#include "failure.h"

namespace bloomline::redis::internal {
namespace {

// In a list of fields that `separator` divides, the rest of the one that starts
// with `prefix`.
std::string_view After(std::string_view list, std::string_view prefix,
                       char separator) {
  while (!list.empty()) {
    const size_t end = std::min(list.find(separator), list.size() - 1) + 1;
    std::string_view field = list.substr(0, end);
    list.remove_prefix(end);
    if (field.substr(0, prefix.size()) != prefix) continue;
    field.remove_prefix(prefix.size());
    return field.substr(0, field.find_last_not_of(",\r\n") + 1);
  }
  return {};
}

uint64_t ToNumber(std::string_view text) {
  uint64_t number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

}  // namespace

std::string_view InfoField(std::string_view info, std::string_view name) {
  return After(info, std::string(name) + ":", '\n');
}

uint64_t InfoNumber(std::string_view info, std::string_view name) {
  return ToNumber(InfoField(info, name));
}

NodeInfo NodeInfo::Parse(std::string_view info) {
  NodeInfo node;
  node.is_primary = InfoField(info, "role") == "master";
  node.history = InfoField(info, "master_replid");
  node.previous_history = InfoField(info, "master_replid2");
  node.offset = InfoNumber(info, "master_repl_offset");
  if (node.history.empty()) {
    throw Failure(Code::kUnsupported, "its INFO has no replication id");
  }
  for (size_t i = 0;; ++i) {
    const std::string_view line = InfoField(info, "slave" + std::to_string(i));
    if (line.empty()) return node;
    if (After(line, "state=", ',') != "online") continue;
    node.replicas.push_back(
        {{std::string(After(line, "ip=", ',')),
          static_cast<uint16_t>(ToNumber(After(line, "port=", ',')))},
         ToNumber(After(line, "offset=", ','))});
  }
}

// WAIT counts replicas without naming them, and the offset that it waits for
// can be lower than INFO's.
void NodeInfo::MarkReplicas(const NodeInfo& before, int64_t confirmed) {
  if (history != before.history) return;
  const auto is_new = [&](const Replica& replica) {
    return std::none_of(
        before.replicas.begin(), before.replicas.end(),
        [&](const Replica& other) { return other.address == replica.address; });
  };
  // It may have counted one that has come or gone since.
  const bool all =
      confirmed >= static_cast<int64_t>(before.replicas.size()) +
                       std::count_if(replicas.begin(), replicas.end(), is_new);
  for (Replica& replica : replicas) {
    replica.has_writes =
        (all && !is_new(replica)) || replica.offset >= before.offset;
  }
}

}  // namespace bloomline::redis::internal
