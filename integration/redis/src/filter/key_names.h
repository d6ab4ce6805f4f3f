#ifndef BLOOMLINE_REDIS_FILTER_KEY_NAMES_H_
#define BLOOMLINE_REDIS_FILTER_KEY_NAMES_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "filter/manifest.h"

namespace bloomline::redis::internal {

struct RedisKey {
  std::string name;
  uint16_t slot = 0;
};

// A valid name has no colon, brace or wildcard, so it can neither reach another
// filter's keys nor choose a slot.
bool IsFilterName(std::string_view name);

// The Redis keys of one filter.
class KeyNames {
 public:
  // Throws unless `filter` is a valid name.
  explicit KeyNames(std::string_view filter);

  const RedisKey& manifest() const { return manifest_; }

  // A generation's shards are spread evenly over the slots, in order.
  RedisKey Shard(const Generation& generation, uint32_t shard) const;

  // For SCAN: all of the filter's keys.
  std::string Pattern() const { return prefix_ + "*"; }

  struct FoundShard {
    uint64_t generation;
    RedisKey key;
  };
  std::optional<FoundShard> ParseShard(std::string_view name) const;

 private:
  std::string prefix_;
  RedisKey manifest_;
};

}  // namespace bloomline::redis::internal

#endif  // BLOOMLINE_REDIS_FILTER_KEY_NAMES_H_
