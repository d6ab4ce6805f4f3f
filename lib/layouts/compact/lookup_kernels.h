#ifndef BLOOMLINE_LIB_LAYOUTS_COMPACT_LOOKUP_KERNELS_H_
#define BLOOMLINE_LIB_LAYOUTS_COMPACT_LOOKUP_KERNELS_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "block/lookup_kernels.h"
#include "layouts/compact/view.h"

BLOOMLINE_BEGIN_KERNELS
namespace bloomline::internal::compact {

template <typename Isa>
class LookupKernels {
 public:
  static BLOOMLINE_INLINE bool LookUp(const View& view, uint64_t hash) {
    const auto& state = StateOf<State>(view);
    const Spot spot = Locate(TopLayer(view), state.narrow_bits, hash);
    if (__builtin_expect(IsBumped(spot), 0))
      return LookUpDeeper(view, spot.row);
    return Matches(spot, state.narrow_bits);
  }

  // Works layer by layer, so that the misses of bumped keys overlap too.
  template <typename Keys>
  BLOOMLINE_KERNEL static void LookUpBatch(const View& view, Keys keys,
                                           size_t count,
                                           bool* answers) noexcept {
    const auto& state = StateOf<State>(view);
    const uint32_t bits = state.narrow_bits;
    const Layer top = TopLayer(view);
    for (size_t done = 0; done < count; done += kBatch) {
      const size_t size = std::min(kBatch, count - done);
      bool* const out = answers + done;
      Spot spots[kBatch];
      for (size_t i = 0; i < size; ++i) {
        spots[i] = Locate(top, bits, HashKey(keys[done + i]));
        Prefetch(spots[i]);
      }
      uint8_t bumped[kBatch];
      size_t bumped_count = 0;
      for (size_t i = 0; i < size; ++i) {
        out[i] = Matches(spots[i], bits);
        bumped[bumped_count] = static_cast<uint8_t>(i);
        bumped_count += IsBumped(spots[i]);
      }
      for (size_t i = 0; i < bumped_count && state.layer_count > 1; ++i) {
        Prefetch(
            Locate(state.second, bits, NextLayerHash(spots[bumped[i]].row)));
      }
      for (size_t i = 0; i < bumped_count; ++i) {
        out[bumped[i]] = LookUpDeeper(view, spots[bumped[i]].row);
      }
    }
  }

 private:
  // All that a lookup needs to know of a hash before it reads the block.
  struct Spot {
    const uint8_t* thresholds;
    Row row;
    const CellPlace* place;
    size_t bits;

    const uint8_t* first() const {
      return thresholds + place->first_slice(bits);
    }
    const uint8_t* second() const {
      return thresholds + place->second_slice(bits);
    }
  };

  static BLOOMLINE_INLINE Spot Locate(const Layer& layer, size_t narrow_bits,
                                      uint64_t hash) {
    const uint64_t cell = Cell(hash, layer.buckets);
    const Group group =
        LocateGroup(cell / kCellsPerGroup, layer.narrow_groups, narrow_bits);
    return {layer.bytes + group.threshold_offset(), RowOf(hash),
            &kCellPlaces[cell % kCellsPerGroup], group.bits};
  }

  static BLOOMLINE_INLINE void Prefetch(const Spot& spot) {
    __builtin_prefetch(std::min(spot.first(), spot.thresholds));
    __builtin_prefetch(spot.second() + 2 * spot.bits + 1);
  }

  static BLOOMLINE_INLINE bool IsBumped(const Spot& spot) {
    return (*spot.thresholds & spot.place->threshold_mask) <
           spot.place->least_threshold;
  }

  // Reads up to 16 bytes past the last slice, which is safe as the footer
  // follows.
  static BLOOMLINE_INLINE bool Matches(const Spot& spot, uint32_t narrow_bits) {
    const auto coefficients = static_cast<uint32_t>(spot.row);
    const uint8_t* const first = spot.first();
    const uint8_t* const second = spot.second();
    uint32_t parities = Isa::Parities(first, second, coefficients);
    // This loops as if every group were wide. Whether one is depends on the
    // key, so a branch on that would often be mispredicted.
    for (uint32_t bit = 8; __builtin_expect(bit <= narrow_bits, 0); bit += 8) {
      parities |= Isa::Parities(first + 2 * bit, second + 2 * bit, coefficients)
                  << bit;
    }
    const uint32_t wrong = parities ^ static_cast<uint32_t>(spot.row >> 32);
    return (wrong & ((1U << spot.bits) - 1)) == 0;
  }

  __attribute__((noinline)) static bool LookUpDeeper(const View& view,
                                                     Row row) {
    const auto& state = StateOf<State>(view);
    Layer layer = state.second;
    for (uint32_t index = 1; index < state.layer_count; ++index) {
      if (index > 1) layer = NextLayer(view, layer, index);
      const Spot spot = Locate(layer, state.narrow_bits, NextLayerHash(row));
      if (!IsBumped(spot)) return Matches(spot, state.narrow_bits);
      row = spot.row;
    }
    return true;  // Only a damaged block bumps from its last layer.
  }
};

}  // namespace bloomline::internal::compact
BLOOMLINE_END_KERNELS

#endif  // BLOOMLINE_LIB_LAYOUTS_COMPACT_LOOKUP_KERNELS_H_
