#include "filter/listing.h"

namespace bloomline::redis::internal {

std::set<std::string> ScanKeys(ClientState& client,
                               const std::string& pattern) {
  std::set<std::string> keys;
  Cluster& cluster = client.cluster;
  for (const Address& primary : cluster.Primaries(client.StepDeadline())) {
    std::string cursor = "0";
    do {
      const Pipeline scan = cluster.nodes().RunOne(
          primary, Encode({"SCAN", cursor, "MATCH", pattern, "COUNT", "2000"}),
          client.StepDeadline());
      cursor = TextOf(ElementOf(*scan.replies[0], 0));
      const redisReply& names = ElementOf(*scan.replies[0], 1);
      for (size_t i = 0; i < LengthOf(names); ++i) {
        keys.emplace(TextOf(ElementOf(names, i)));
      }
    } while (cursor != "0");
  }
  return keys;
}

std::vector<std::string> ListFilters(ClientState& client) {
  std::vector<std::string> names;
  for (const std::string& key : ScanKeys(client, "bloomline:*:manifest")) {
    const size_t start = key.find(':') + 1;
    std::string name = key.substr(start, key.rfind(':') - start);
    if (IsFilterName(name)) names.push_back(std::move(name));
  }
  std::sort(names.begin(), names.end());
  return names;
}

bool HasShards(const FilterState& filter) {
  const KeyNames& names = filter.names();
  for (const std::string& key : ScanKeys(filter.client(), names.Pattern())) {
    const auto shard = names.ParseShard(key);
    if (!shard) continue;
    // An add that comes just after a drop makes a key that has no stamp.
    const Request stamp = filter.cluster().RunOne(
        {shard->key.slot, {"BITFIELD", key, "GET", "i64", "0"}},
        filter.StepDeadline());
    if (IntegerOf(ElementOf(stamp.Result(), 0)) > 0) return true;
  }
  return false;
}

}  // namespace bloomline::redis::internal
