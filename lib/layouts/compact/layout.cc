#include "layouts/compact/layout.h"

#include <algorithm>
#include <cmath>

#include "layouts/compact/model.h"
#include "layouts/compact/payload.h"
#include "layouts/compact/view.h"

namespace bloomline::internal::compact {

Setting CompactLayout::ForRate(double rate) const {
  const Width width = WidthForRate(rate);
  return {{width, width}, RateOfWidth(width), BitsPerKeyOfWidth(width)};
}

Setting CompactLayout::ForMemory(uint32_t millibits, double max_rate) const {
  const double bits = millibits / 1000.0;
  const Width least = WidthForRate(max_rate);
  const Width usual = std::max(
      least, ClampedWidth(bits / kColumnsPerKey - kThresholdBitsPerColumn));
  // Even the luckiest solution needs one column for each key.
  const Width most =
      std::max(usual, ClampedWidth(bits - kThresholdBitsPerColumn));
  return {{least, most},
          RateOfWidth(usual),
          std::min(bits, BitsPerKeyOfWidth(usual + 1)),
          most > least};
}

uint64_t CompactLayout::EstimateBytes(Parameters parameters,
                                      uint64_t keys) const {
  // A small filter needs more columns per key: its size varies more by chance,
  // and its last layers are partly empty.
  const auto count = static_cast<double>(keys);
  const double columns = count * 1.002 + 1.5 * std::sqrt(count) + 48;
  return static_cast<uint64_t>(columns * BitsPerKeyOfWidth(parameters[1]) / 8 +
                               32);
}

size_t CompactLayout::EstimateWorkingBytes(size_t hash_bytes,
                                           size_t block_bytes) const {
  // A tenth of the hashes are bumped. The solver's window and scratch space
  // grow with the keys until they fill the L2 cache.
  const size_t window = std::min<size_t>(8 * hash_bytes, 1 << 20);
  return hash_bytes / 10 + window + block_bytes * 5 / 4;
}

HashStore::Filing CompactLayout::filing() const {
  return HashStore::Filing::kExact;
}

std::unique_ptr<Payload> CompactLayout::Plan(const HashStore& hashes,
                                             uint64_t /*key_count*/,
                                             Parameters parameters,
                                             RoomFor room_for) const {
  return SolvePayload(hashes, parameters[0], parameters[1], room_for, solver_);
}

bool CompactLayout::Open(const Footer& footer, const uint8_t* block,
                         size_t size, View* view) const {
  if (footer.parameter < 1 || footer.parameter > kMaxNarrowBits ||
      footer.table_size == 0) {
    return false;
  }
  for (uint32_t i = 0; i < footer.table_size; ++i) {
    if (footer.table[i] == 0) return false;
  }
  const Width width = WidthOf(footer);
  if (BlockBytes(footer, width) != size) return false;

  const Layer top = {block, footer.table[0],
                     NarrowGroups(footer.table[0], footer.fraction)};
  SetView(lookups_, block, size,
          State{top.buckets, top.narrow_groups,
                LayerAfter(top, footer.table[1], width), footer.parameter,
                footer.fraction, footer.table_size},
          view);
  return true;
}

double CompactLayout::ExpectedRate(const Footer& footer,
                                   size_t /*size*/) const {
  const uint32_t buckets = footer.table[0];
  const double narrow_buckets =
      1.0 * NarrowGroups(buckets, footer.fraction) * kBucketsPerGroup;
  return Rate(footer.parameter, 1 - narrow_buckets / buckets);
}

}  // namespace bloomline::internal::compact
