#ifndef BLOOMLINE_LIB_LAYOUTS_COMPACT_SPOT_H_
#define BLOOMLINE_LIB_LAYOUTS_COMPACT_SPOT_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "layouts/compact/view.h"

namespace bloomline::internal::compact {

// All that a lookup needs to know of a hash before it reads a layer.
struct Spot {
  const uint8_t* thresholds;
  Row row;
  const CellPlace* place;
  size_t bits;

  BLOOMLINE_INLINE const uint8_t* first() const {
    return thresholds + place->first_slice(bits);
  }
  BLOOMLINE_INLINE const uint8_t* second() const {
    return thresholds + place->second_slice(bits);
  }

  BLOOMLINE_INLINE bool IsBumped() const {
    return (*thresholds & place->threshold_mask) < place->least_threshold;
  }

  BLOOMLINE_INLINE void Prefetch() const {
    __builtin_prefetch(std::min(first(), thresholds));
    __builtin_prefetch(second() + 2 * bits + 1);
  }
};

BLOOMLINE_INLINE Spot Locate(const Layer& layer, size_t narrow_bits,
                             uint64_t hash) {
  const uint64_t cell = Cell(hash, layer.buckets);
  const Group group =
      LocateGroup(cell / kCellsPerGroup, layer.narrow_groups, narrow_bits);
  return {layer.bytes + group.threshold_offset(), RowOf(hash),
          &kCellPlaces[cell % kCellsPerGroup], group.bits};
}

}  // namespace bloomline::internal::compact

#endif  // BLOOMLINE_LIB_LAYOUTS_COMPACT_SPOT_H_
