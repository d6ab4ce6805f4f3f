#ifndef BLOOMLINE_ROCKSDB_SRC_MEMORY_FILTER_SIZES_H_
#define BLOOMLINE_ROCKSDB_SRC_MEMORY_FILTER_SIZES_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>

namespace bloomline::internal {

// Without a floor, an idle filter keeps this much. It then sees one miss in 80,
// which is enough to notice when lookups return.
inline constexpr double kIdleBitsPerKey = 1.0 / 32;

// In bits per key. A cut copies the whole filter, so it takes at least
// kLeastCut. Among equals it takes at most kEvenCut, which wastes 1% more reads
// than perfectly even sizes would.
inline constexpr double kLeastCut = 0.125;
inline constexpr double kEvenCut = 0.5;

// The filters that are compared to choose one for a cut, from each of two
// sources.
inline constexpr size_t kCandidates = 32;

inline double BitsPerKey(size_t bytes, uint32_t keys) {
  return 8 * static_cast<double>(bytes) / keys;
}

inline size_t BytesAt(double bits_per_key, uint64_t keys) {
  return static_cast<size_t>(std::max(bits_per_key, 0.0) *
                             static_cast<double>(keys) / 8);
}

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_MEMORY_FILTER_SIZES_H_
