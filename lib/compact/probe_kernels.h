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
  template <typename Key>
  BLOOMLINE_KERNEL static bool Probe(const View& view, Key key) noexcept {
    const Spot spot = Locate(view.layers[0], view.checks, HashKey(key));
    if (__builtin_expect(IsBumped(spot), 0)) return ProbeDeeper(view, spot.row);
    return Matches(spot, view.checks);
  }

  // Works layer by layer, so that the misses of bumped keys overlap too.
  template <typename Key>
  BLOOMLINE_KERNEL static void ProbeBatch(const View& view, const Key* keys,
                                          size_t count,
                                          bool* answers) noexcept {
    const uint32_t bits = view.checks;
    for (size_t done = 0; done < count; done += kBatch) {
      const size_t size = std::min(kBatch, count - done);
      bool* const out = answers + done;
      Spot spots[kBatch];
      for (size_t i = 0; i < size; ++i) {
        spots[i] = Locate(view.layers[0], bits, HashKey(keys[done + i]));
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
    const uint8_t* first;
    const uint8_t* second;
    const uint8_t* thresholds;
    Row row;
    uint32_t cell_in_group;
    uint32_t bits;
  };

  static BLOOMLINE_INLINE Spot Locate(const Layer& layer, uint32_t narrow_bits,
                                      uint64_t hash) {
    constexpr uint32_t kCellsPerGroup = kCellsPerBucket * kBucketsPerGroup;
    const uint64_t cell = Cell(hash, layer.buckets);
    const Group group =
        LocateGroup(cell / kCellsPerGroup, layer.narrow_groups, narrow_bits);
    const size_t slice = cell / kCellsPerBucket % kBucketsPerGroup;
    return {layer.bytes + group.slice_offset(slice),
            layer.bytes + group.slice_offset(slice + 1),
            layer.bytes + group.threshold_offset(),
            RowOf(hash),
            static_cast<uint32_t>(cell % kCellsPerGroup),
            static_cast<uint32_t>(group.slice_bytes / 2)};
  }

  static BLOOMLINE_INLINE void Prefetch(const Spot& spot) {
    __builtin_prefetch(std::min(spot.first, spot.thresholds));
    __builtin_prefetch(spot.second + std::max(2 * spot.bits, 15U));
  }

  static BLOOMLINE_INLINE bool IsBumped(const Spot& spot) {
    const uint32_t bucket = spot.cell_in_group / kCellsPerBucket;
    const uint32_t threshold = *spot.thresholds >> (2 * bucket) & 3;
    return spot.cell_in_group % kCellsPerBucket >= KeptCells(threshold);
  }

  static BLOOMLINE_INLINE bool Matches(const Spot& spot, uint32_t narrow_bits) {
    const auto coefficients = static_cast<uint32_t>(spot.row);
    uint32_t parities = Isa::Parities(spot.first, spot.second, coefficients);
    // The bound ignores the group's own width, which no branch could predict.
    for (uint32_t bit = 8; __builtin_expect(bit <= narrow_bits, 0); bit += 8) {
      parities |= Isa::Parities(spot.first + 2 * bit, spot.second + 2 * bit,
                                coefficients)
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
