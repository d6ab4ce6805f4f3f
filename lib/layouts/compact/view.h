#ifndef BLOOMLINE_LIB_LAYOUTS_COMPACT_VIEW_H_
#define BLOOMLINE_LIB_LAYOUTS_COMPACT_VIEW_H_

#include <cstdint>

#include "block/footer.h"
#include "block/view.h"
#include "layouts/compact/geometry.h"

namespace bloomline::internal::compact {

inline Width WidthOf(const Footer& footer) {
  return footer.parameter * kOneBit + footer.fraction;
}

// The size of a block that has the footer's layers at `width`.
inline size_t BlockBytes(const Footer& footer, Width width) {
  size_t bytes = footer.bytes();
  for (uint32_t i = 0; i < footer.table_size; ++i) {
    bytes += LayerBytes(footer.table[i], width);
  }
  return bytes;
}

struct Layer {
  const uint8_t* bytes;
  uint32_t buckets;
  uint32_t narrow_groups;
};

// What a View holds. Under 1% of lookups go below the second layer, so those
// work their layers out from the footer's table.
struct State {
  uint32_t top_buckets;
  uint32_t top_narrow_groups;
  Layer second;
  uint32_t narrow_bits;
  uint16_t wide_share;
  uint8_t layer_count;
};

BLOOMLINE_INLINE Layer TopLayer(const View& view) {
  const auto& state = StateOf<State>(view);
  return {view.bytes, state.top_buckets, state.top_narrow_groups};
}

inline Layer LayerAfter(const Layer& previous, uint32_t buckets, Width width) {
  return {previous.bytes + LayerBytes(previous.buckets, width), buckets,
          NarrowGroups(buckets, WideShare(width))};
}

// Layer `index` of an opened block, given the one before it.
inline Layer NextLayer(const View& view, const Layer& previous,
                       uint32_t index) {
  const auto& state = StateOf<State>(view);
  const uint8_t* const table_end = view.bytes + view.size - kFooterBytes;
  const auto buckets = Load<uint32_t>(table_end - (state.layer_count - index) *
                                                      kTableEntryBytes);
  return LayerAfter(previous, buckets,
                    state.narrow_bits * kOneBit + state.wide_share);
}

}  // namespace bloomline::internal::compact

#endif  // BLOOMLINE_LIB_LAYOUTS_COMPACT_VIEW_H_
