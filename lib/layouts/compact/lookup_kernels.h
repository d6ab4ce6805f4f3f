#ifndef BLOOMLINE_LIB_LAYOUTS_COMPACT_LOOKUP_KERNELS_H_
#define BLOOMLINE_LIB_LAYOUTS_COMPACT_LOOKUP_KERNELS_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "block/lookup_kernels.h"
#include "layouts/compact/lane_lookup.h"
#include "layouts/compact/spot.h"

BLOOMLINE_BEGIN_KERNELS
namespace bloomline::internal::compact {

template <typename Isa>
class LookupKernels {
 public:
  static BLOOMLINE_INLINE bool LookUp(const View& view, uint64_t hash) {
    const auto& state = StateOf<State>(view);
    const Spot spot = Locate(TopLayer(view), state.narrow_bits, hash);
    if (__builtin_expect(spot.IsBumped(), 0))
      return LookUpDeeper(view, spot.row);
    return Matches(spot, state.narrow_bits);
  }

  template <typename Keys>
  BLOOMLINE_KERNEL static void LookUpBatch(const View& view, Keys keys,
                                           size_t count,
                                           bool* answers) noexcept {
    if constexpr (Isa::kLanes >= 8) {
      if (count >= kFewestForLanes &&
          view.size <= LaneLookup<Isa>::kMaxBlockSize) {
        for (size_t done = 0; done < count; done += kBatch) {
          LaneLookup<Isa>::Run(view, keys, done, std::min(kBatch, count - done),
                               answers + done);
        }
        return;
      }
    }
    LookUpWithoutLanes(view, keys, count, answers);
  }

 private:
  // With fewer keys, too much of a vector's work is for its spare lanes.
  static constexpr size_t kFewestForLanes = 12;

  // Works layer by layer, so that the misses of bumped keys overlap too.
  template <typename Keys>
  __attribute__((noinline)) BLOOMLINE_KERNEL static void LookUpWithoutLanes(
      const View& view, Keys keys, size_t count, bool* answers) noexcept {
    const auto& state = StateOf<State>(view);
    const uint32_t bits = state.narrow_bits;
    const Layer top = TopLayer(view);
    for (size_t done = 0; done < count; done += kBatch) {
      const size_t size = std::min(kBatch, count - done);
      bool* const out = answers + done;
      Spot spots[kBatch];
      for (size_t i = 0; i < size; ++i) {
        spots[i] = Locate(top, bits, HashKey(keys[done + i]));
        spots[i].Prefetch();
      }
      uint8_t bumped[kBatch];
      size_t bumped_count = 0;
      for (size_t i = 0; i < size; ++i) {
        out[i] = Matches(spots[i], bits);
        bumped[bumped_count] = static_cast<uint8_t>(i);
        bumped_count += spots[i].IsBumped();
      }
      for (size_t i = 0; i < bumped_count && state.layer_count > 1; ++i) {
        Locate(state.second, bits, NextLayerHash(spots[bumped[i]].row))
            .Prefetch();
      }
      for (size_t i = 0; i < bumped_count; ++i) {
        out[bumped[i]] = LookUpDeeper(view, spots[bumped[i]].row);
      }
    }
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
      if (!spot.IsBumped()) return Matches(spot, state.narrow_bits);
      row = spot.row;
    }
    return true;  // Only a damaged block bumps from its last layer.
  }
};

}  // namespace bloomline::internal::compact
BLOOMLINE_END_KERNELS

#endif  // BLOOMLINE_LIB_LAYOUTS_COMPACT_LOOKUP_KERNELS_H_
