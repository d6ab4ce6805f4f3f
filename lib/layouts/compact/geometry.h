#ifndef BLOOMLINE_LIB_LAYOUTS_COMPACT_GEOMETRY_H_
#define BLOOMLINE_LIB_LAYOUTS_COMPACT_GEOMETRY_H_

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include "bloomline/internal/bits.h"

// Where things lie in the `compact` layout. This defines the format; the terms
// are those of docs/format.md.
namespace bloomline::internal::compact {

// A slice holds 16 columns: one 16-bit word for each fingerprint bit. Bucket b
// spans slices b and b + 1.
inline constexpr uint32_t kSliceColumns = 16;
inline constexpr uint32_t kCellsPerBucket = 4;
inline constexpr uint32_t kBucketsPerGroup = 4;

// Fingerprint bits in 16.16 fixed point. Narrow groups have the whole part, and
// the fraction is the share of wide groups, which have one bit more.
using Width = uint32_t;
inline constexpr Width kOneBit = 1 << 16;
inline constexpr uint32_t kMaxNarrowBits = 30;
inline constexpr Width kMaxWidth = (kMaxNarrowBits + 1) * kOneBit - 1;

constexpr uint32_t NarrowBits(Width width) { return width / kOneBit; }
constexpr uint32_t WideShare(Width width) { return width % kOneBit; }

// Rounds down, so that no layer has a higher rate than its width promises.
constexpr uint32_t NarrowGroups(uint32_t buckets, uint32_t wide_share) {
  return static_cast<uint32_t>(uint64_t{buckets} * (kOneBit - wide_share) /
                               (kOneBit * kBucketsPerGroup));
}

// A group is two slices, a byte with the thresholds of its four buckets, and
// two more slices. The byte lies in the middle so that a lookup usually finds
// it in a cache line that it needs for its slices anyway.
struct Group {
  size_t offset;
  size_t bits;

  size_t threshold_offset() const { return offset + 4 * bits; }

  // `slice` may be 4, which is the first of the next group.
  size_t slice_offset(size_t slice) const {
    return offset + slice * 2 * bits + (slice >= 2);
  }
};

BLOOMLINE_INLINE Group LocateGroup(size_t group, size_t narrow_groups,
                                   size_t narrow_bits) {
  const size_t words =
      group * (narrow_bits + 1) - std::min(group, narrow_groups);
  return {group + 8 * words, narrow_bits + (group >= narrow_groups)};
}

// A layer ends with the second slice of its last bucket.
inline size_t LayerBytes(uint32_t buckets, Width width) {
  return LocateGroup(buckets / kBucketsPerGroup,
                     NarrowGroups(buckets, WideShare(width)), NarrowBits(width))
      .slice_offset(buckets % kBucketsPerGroup + 1);
}

// The widest width in [low, high] for which `fits` holds, or else `low`.
template <typename Predicate>
Width WidestThat(const Predicate& fits, Width low, Width high) {
  while (low < high) {
    const Width middle = high - (high - low) / 2;
    if (fits(middle)) {
      low = middle;
    } else {
      high = middle - 1;
    }
  }
  return low;
}

BLOOMLINE_INLINE uint64_t Cell(uint64_t hash, uint64_t buckets) {
  return ScaleHash(hash, buckets * kCellsPerBucket);
}

// A bucket keeps none, two, three or all of its cells, and bumps the keys of
// the others to the next layer. Keeping just one would rarely help.
constexpr uint32_t KeptCells(uint32_t threshold) {
  return threshold + (threshold != 0);
}

inline constexpr uint32_t kCellsPerGroup = kBucketsPerGroup * kCellsPerBucket;

// Group::slice_offset() and KeptCells() for one of a group's cells, with
// offsets counted from the threshold byte. Looking this up takes a lookup fewer
// instructions than working it out.
struct alignas(8) CellPlace {
  int8_t first_step;  // In bytes per fingerprint bit.
  int8_t second_step;
  bool first_follows_thresholds;
  bool second_follows_thresholds;
  uint8_t threshold_mask;
  // The least that keeps the cell, shifted to its bucket's place in the byte.
  uint8_t least_threshold;

  ptrdiff_t first_slice(size_t bits) const {
    return first_step * static_cast<ptrdiff_t>(bits) + first_follows_thresholds;
  }
  ptrdiff_t second_slice(size_t bits) const {
    return second_step * static_cast<ptrdiff_t>(bits) +
           second_follows_thresholds;
  }
};

inline constexpr auto kCellPlaces = [] {
  std::array<CellPlace, kCellsPerGroup> places = {};
  for (uint32_t cell = 0; cell < kCellsPerGroup; ++cell) {
    const int bucket = static_cast<int>(cell / kCellsPerBucket);
    const uint32_t least_threshold = std::max(cell % kCellsPerBucket, 1U);
    places[cell] = {static_cast<int8_t>(2 * (bucket - 2)),
                    static_cast<int8_t>(2 * (bucket - 1)),
                    bucket >= 2,
                    bucket >= 1,
                    static_cast<uint8_t>(3 << 2 * bucket),
                    static_cast<uint8_t>(least_threshold << 2 * bucket)};
  }
  return places;
}();

// A key's equation: the low half selects among the bucket's 32 columns, and the
// high half is the fingerprint that they must add up to.
using Row = uint64_t;

BLOOMLINE_INLINE Row RowOf(uint64_t hash) { return hash * kGoldenRatio; }

// The hash of a bumped key in the next layer. It is one-to-one, so two keys
// that collide in one layer part in the next. Row zero selects no column and is
// always bumped; without the complement it would stay zero in every layer.
BLOOMLINE_INLINE uint64_t NextLayerHash(Row row) {
  row = ~(row ^ row >> 32) * kGoldenRatio;
  return row ^ row >> 32;
}

}  // namespace bloomline::internal::compact

#endif  // BLOOMLINE_LIB_LAYOUTS_COMPACT_GEOMETRY_H_
