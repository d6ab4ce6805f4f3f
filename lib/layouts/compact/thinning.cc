// A compact block holds one independent solution for each fingerprint bit: word
// j of every slice answers bit j, and is called a bit plane. So a copy of the
// thresholds and of each slice's first words is a valid, narrower block.
//
//   stored   | a0 a1 a2 a3 | b0 b1 b2 b3 | t | c0 c1 c2 c3 | d0 d1 d2 d3 |
//   thinned  | a0 a1 | b0 b1 | t | c0 c1 | d0 d1 |

#include <algorithm>
#include <cstring>

#include "layouts/compact/layout.h"
#include "layouts/compact/model.h"
#include "layouts/compact/view.h"

namespace bloomline::internal::compact {
namespace {

// The share of keys that the top layer of a large filter does not bump.
constexpr double kTopLayerShare = 0.93;

// `copy(out, in, bytes)` copies at least the first `bytes` of a slice.
template <typename Copy>
BLOOMLINE_INLINE void ThinGroup(const uint8_t* in, Group from, uint8_t* out,
                                Group to, size_t slices, const Copy& copy) {
  for (size_t slice = 0; slice < slices; ++slice) {
    copy(out + to.slice_offset(slice), in + from.slice_offset(slice),
         2 * to.bits);
  }
  // A layer's last group has no thresholds if it has a single slice.
  if (slices > 1) out[to.threshold_offset()] = in[from.threshold_offset()];
}

void ThinLayer(uint32_t buckets, const uint8_t* in, Width from, uint8_t* out,
               Width to) {
  const size_t narrow_in = NarrowGroups(buckets, WideShare(from));
  const size_t narrow_out = NarrowGroups(buckets, WideShare(to));
  const size_t out_bytes = LayerBytes(buckets, to);
  for (size_t group = 0; group <= buckets / kBucketsPerGroup; ++group) {
    const Group source = LocateGroup(group, narrow_in, NarrowBits(from));
    const Group target = LocateGroup(group, narrow_out, NarrowBits(to));
    // A copy of a fixed size is several times faster. The next slice overwrites
    // its surplus, so only the end of the layer needs exact copies.
    constexpr size_t kFixedBytes = 32;
    if (2 * target.bits <= kFixedBytes &&
        target.slice_offset(kBucketsPerGroup) + kFixedBytes <= out_bytes) {
      ThinGroup(in, source, out, target, kBucketsPerGroup,
                [](uint8_t* a, const uint8_t* b, size_t /*bytes*/) {
                  std::memcpy(a, b, kFixedBytes);
                });
    } else {
      ThinGroup(
          in, source, out, target,
          std::min<size_t>(kBucketsPerGroup,
                           buckets + size_t{1} - group * kBucketsPerGroup),
          [](uint8_t* a, const uint8_t* b, size_t bytes) {
            std::memcpy(a, b, bytes);
          });
    }
  }
}

}  // namespace

size_t CompactLayout::PlanThinning(size_t /*size*/, size_t most_bytes,
                                   Footer* footer) const {
  const Width width = WidestThat(
      [&](Width it) { return BlockBytes(*footer, it) <= most_bytes; }, kOneBit,
      WidthOf(*footer));
  footer->parameter = static_cast<uint8_t>(NarrowBits(width));
  footer->fraction = static_cast<uint16_t>(WideShare(width));
  return BlockBytes(*footer, width);
}

void CompactLayout::WriteThinned(const Footer& from, const uint8_t* block,
                                 const Footer& to, uint8_t* out) const {
  for (uint32_t i = 0; i < from.table_size; ++i) {
    ThinLayer(from.table[i], block, WidthOf(from), out, WidthOf(to));
    block += LayerBytes(from.table[i], WidthOf(from));
    out += LayerBytes(from.table[i], WidthOf(to));
  }
}

// Buckets lie in the order of their hashes, so the start of the top layer
// answers for the lowest hashes. With one layer, a bumped key is a "maybe".
std::optional<Coverage> CompactLayout::Truncate(size_t size, View* view) const {
  State state = StateOf<State>(*view);
  const size_t group_bytes = LocateGroup(1, 1, state.narrow_bits).offset;
  const size_t whole_groups =
      std::min<size_t>(size / group_bytes, state.top_narrow_groups);
  if (whole_groups < 2) return std::nullopt;

  // The last bucket of a group also reads the first slice of the next group.
  const uint64_t cells = (whole_groups - 1) * kCellsPerGroup;
  const uint64_t all_cells = uint64_t{state.top_buckets} * kCellsPerBucket;
  state.layer_count = 1;
  SetView(lookups_, view->bytes, size, state, view);
  const double share = kTopLayerShare * static_cast<double>(cells) /
                       static_cast<double>(all_cells);
  return Coverage{~uint64_t{0} / all_cells * cells - 1,
                  1 - share * (1 - Rate(state.narrow_bits, 0))};
}

}  // namespace bloomline::internal::compact
