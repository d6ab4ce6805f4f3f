#ifndef BLOOMLINE_REDIS_FILTER_SHAPE_H_
#define BLOOMLINE_REDIS_FILTER_SHAPE_H_

// Where a hash's bits lie in the shards. This defines the stored format.

#include <cstddef>
#include <cstdint>

#include "layouts/bloom/geometry.h"

namespace bloomline::redis::internal {

using bloomline::internal::bloom::kLineBytes;
using bloomline::internal::bloom::kMaxProbes;

// A shard is a header of one line, then its lines with every bit inverted, so
// that lost data reads as "maybe". The header starts with a stamp, a big-endian
// epoch. docs/redis-protocol.md has the rest.
inline constexpr size_t kHeaderBytes = kLineBytes;
inline constexpr size_t kMaxShardBytes = size_t{4} << 20;
inline constexpr uint32_t kMaxShards = uint32_t{1} << 17;

struct Place {
  uint32_t shard;
  size_t offset;  // Of the line, in bytes.
};

struct Shape {
  // Throws if there is no such filter, or it exceeds `max_bytes`.
  static Shape For(uint64_t capacity, double rate, uint64_t max_bytes);

  uint64_t lines() const { return uint64_t{shards} * lines_per_shard; }
  size_t shard_bytes() const {
    return kHeaderBytes + lines_per_shard * kLineBytes;
  }

  Place PlaceOf(uint64_t hash) const {
    const uint64_t line = bloomline::internal::ScaleHash(hash, lines());
    return {static_cast<uint32_t>(line / lines_per_shard),
            kHeaderBytes + line % lines_per_shard * kLineBytes};
  }

  // Calls `visit` with each position in the line. Position 0 is the lowest bit
  // of the first byte.
  template <typename Visit>
  void ForEachBit(uint64_t hash, const Visit& visit) const {
    namespace bloom = bloomline::internal::bloom;
    for (uint32_t probe = 0; probe < probes; ++probe) {
      const uint32_t in_round = probe % bloom::kProbesPerRound;
      if (probe > 0 && in_round == 0) hash = bloom::NextRound(hash);
      visit(bloom::BitPosition(hash, in_round));
    }
  }

  uint32_t shards = 0;
  uint32_t lines_per_shard = 0;
  uint32_t probes = 0;
};

}  // namespace bloomline::redis::internal

#endif  // BLOOMLINE_REDIS_FILTER_SHAPE_H_
