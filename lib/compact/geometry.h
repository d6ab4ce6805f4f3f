#ifndef BLOOMLINE_LIB_COMPACT_GEOMETRY_H_
#define BLOOMLINE_LIB_COMPACT_GEOMETRY_H_

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>

#include "block/footer.h"
#include "bloomline/internal/bits.h"
#include "bloomline/reader.h"

// Where things lie in the `compact` layout. This defines the format; the terms
// are those of docs/format.md.
namespace bloomline::internal::compact {

// A slice holds 16 columns: one 16-bit word for each fingerprint bit. Bucket b
// spans slices b and b + 1.
inline constexpr uint32_t kSliceColumns = 16;
inline constexpr uint32_t kCellsPerBucket = 4;
inline constexpr uint32_t kThresholdsPerByte = 4;

// Fingerprint bits in 16.16 fixed point. Narrow slices have the whole part, and
// the fraction is the share of wide slices, which have one bit more.
using Width = uint32_t;
inline constexpr Width kOneBit = 1 << 16;
inline constexpr uint32_t kMaxNarrowBits = 30;
inline constexpr Width kMaxWidth = (kMaxNarrowBits + 1) * kOneBit - 1;

constexpr uint32_t NarrowBits(Width width) { return width / kOneBit; }
constexpr uint32_t WideShare(Width width) { return width % kOneBit; }

inline double Rate(uint32_t narrow_bits, double wide_share) {
  return std::ldexp(1 - wide_share / 2, -static_cast<int>(narrow_bits));
}

// Rounds down, so that no layer has a higher rate than its width promises.
constexpr uint32_t NarrowSlices(uint32_t buckets, uint32_t wide_share) {
  return static_cast<uint32_t>(uint64_t{buckets} * (kOneBit - wide_share) /
                               kOneBit);
}

// A layer is its buckets' thresholds, its narrow slices, and its wide ones.
constexpr size_t ThresholdBytes(size_t buckets) {
  return DivideRoundingUp(buckets, kThresholdsPerByte);
}

// From the layer's first slice.
constexpr size_t SliceOffset(size_t slice, size_t narrow_slices,
                             size_t narrow_bits) {
  return 2 * (slice * narrow_bits + (slice - std::min(slice, narrow_slices)));
}

constexpr size_t LayerBytes(uint32_t buckets, Width width) {
  return ThresholdBytes(buckets) +
         SliceOffset(size_t{buckets} + 1,
                     NarrowSlices(buckets, WideShare(width)),
                     NarrowBits(width));
}

BLOOMLINE_INLINE uint64_t Cell(uint64_t hash, uint64_t buckets) {
  return ScaleHash(hash, buckets * kCellsPerBucket);
}

// A bucket keeps none, two, three or all of its cells, and bumps the keys of
// the others to the next layer. Keeping just one would rarely help.
constexpr uint32_t KeptCells(uint32_t threshold) {
  return threshold + (threshold != 0);
}

// A key's equation: the low half selects among the bucket's 32 columns, and the
// high half is the fingerprint that they must add up to.
using Row = uint64_t;

BLOOMLINE_INLINE Row RowOf(uint64_t hash) { return hash * kGoldenRatio; }

// One-to-one, so that distinct keys never meet again and again.
BLOOMLINE_INLINE uint64_t NextLayerHash(Row row) {
  row = (row ^ row >> 32) * kGoldenRatio;
  return row ^ row >> 32;
}

// Layer `index` of an opened block, given the one before it.
inline Layer NextLayer(const View& view, Layer previous, uint32_t index) {
  const uint8_t* footer = view.layers[0].bytes + view.size - kFooterBytes;
  const auto buckets =
      Load<uint32_t>(footer - (view.layer_count - index) * kLayerEntryBytes);
  const Width width = view.checks * kOneBit + view.wide_share;
  return {previous.bytes + LayerBytes(previous.buckets, width), buckets,
          NarrowSlices(buckets, view.wide_share)};
}

}  // namespace bloomline::internal::compact

#endif  // BLOOMLINE_LIB_COMPACT_GEOMETRY_H_
