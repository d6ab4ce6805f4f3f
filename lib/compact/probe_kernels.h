#ifndef BLOOMLINE_LIB_COMPACT_PROBE_KERNELS_H_
#define BLOOMLINE_LIB_COMPACT_PROBE_KERNELS_H_

// Probes of the `compact` layout. See isa/kernels.h for how this file is
// included.
//
// `Isa::Parities(first, second, coefficients)` reads eight 16-bit words of each
// slice. Bit i of its result is the parity of the 32 columns' i-th words under
// `coefficients`. What it reads past a slice lies in the block, as the footer
// is longer than that.

#include "isa/prelude.h"

namespace bloomline::internal::compact {

template <typename Isa>
class ProbeKernels {
 public:
  static BLOOMLINE_INLINE bool Probe(const View& view, uint64_t hash) {
    const Spot spot = Locate(view.layers[0], view.checks, hash);
    if (__builtin_expect(IsBumped(spot), 0)) return ProbeDeeper(view, spot.row);
    return Matches(spot, view.checks);
  }

  // Works layer by layer, so that the misses of bumped keys overlap too.
  template <typename Keys>
  BLOOMLINE_KERNEL static void ProbeBatch(const View& view, Keys keys,
                                          size_t count,
                                          bool* answers) noexcept {
    const uint32_t bits = view.checks;
    const Layer top = view.layers[0];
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
      for (size_t i = 0; i < bumped_count && view.layer_count > 1; ++i) {
        Prefetch(
            Locate(view.layers[1], bits, NextLayerHash(spots[bumped[i]].row)));
      }
      for (size_t i = 0; i < bumped_count; ++i) {
        out[bumped[i]] = ProbeDeeper(view, spots[bumped[i]].row);
      }
    }
  }

 private:
  // All that a probe needs to know of a hash before it reads the block.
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

  static BLOOMLINE_INLINE bool Matches(const Spot& spot, uint32_t narrow_bits) {
    const auto coefficients = static_cast<uint32_t>(spot.row);
    const uint8_t* const first = spot.first();
    const uint8_t* const second = spot.second();
    uint32_t parities = Isa::Parities(first, second, coefficients);
    // The bound ignores the group's own width, which no branch could predict.
    for (uint32_t bit = 8; __builtin_expect(bit <= narrow_bits, 0); bit += 8) {
      parities |= Isa::Parities(first + 2 * bit, second + 2 * bit, coefficients)
                  << bit;
    }
    const uint32_t wrong = parities ^ static_cast<uint32_t>(spot.row >> 32);
    return (wrong & ((1U << spot.bits) - 1)) == 0;
  }

  __attribute__((noinline)) static bool ProbeDeeper(const View& view, Row row) {
    Layer layer = view.layers[1];
    for (uint32_t index = 1; index < view.layer_count; ++index) {
      if (index > 1) layer = NextLayer(view, layer, index);
      const Spot spot = Locate(layer, view.checks, NextLayerHash(row));
      if (!IsBumped(spot)) return Matches(spot, view.checks);
      row = spot.row;
    }
    return true;  // Only a damaged block bumps from its last layer.
  }
};

}  // namespace bloomline::internal::compact

#endif  // BLOOMLINE_LIB_COMPACT_PROBE_KERNELS_H_
