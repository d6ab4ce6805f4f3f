#ifndef BLOOMLINE_LIB_LAYOUTS_COMPACT_LANE_LOOKUP_H_
#define BLOOMLINE_LIB_LAYOUTS_COMPACT_LANE_LOOKUP_H_

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "bloomline/internal/key_hash.h"
#include "layouts/compact/spot.h"
#include "primitives/target.h"

BLOOMLINE_BEGIN_KERNELS
namespace bloomline::internal::compact {

// Looks up at most kBatch keys, each in a vector lane of its own. Each stage
// runs over all the keys before the next, so that their cache misses overlap.
// A set of keys is a mask with bit i for key i.
template <typename Isa>
class LaneLookup {
 public:
  // A lane holds an offset into the block, or a cell's number.
  static constexpr size_t kMaxBlockSize = size_t{1} << 30;

  template <typename Keys>
  static BLOOMLINE_INLINE void Run(const View& view, Keys keys, size_t start,
                                   size_t count, bool* answers) {
    LaneLookup batch(view, count);
    // Spare lanes look up hash 0, and their answers are dropped.
    std::memset(batch.hashes_ + (batch.vectors_ - 1) * kLanes, 0,
                kLanes * sizeof(uint64_t));
    for (size_t i = 0; i < count; ++i) {
      batch.hashes_[i] = HashKey(keys[start + i]);
    }
    batch.Answer(count, answers);
  }

 private:
  using Vector = typename Isa::Vector;
  static constexpr size_t kLanes = Isa::kLanes;

  // One number for each key.
  union Numbers {
    Vector vectors[kBatch / kLanes];
    uint32_t keys[kBatch];
  };

  BLOOMLINE_INLINE LaneLookup(const View& view, size_t count)
      : view_(view), vectors_(DivideRoundingUp(count, kLanes)) {}

  // One copy serves all kinds of keys.
  __attribute__((noinline)) void Answer(size_t count, bool* answers) {
    LocateInTopLayer();
    Prefetch();
    // Only a damaged block bumps keys from its last layer.
    const uint32_t undecided =
        LocateInDeeperLayers(Bumped() & ~0U >> (kBatch - count));
    Spread(Matching() | undecided, count, answers);
  }

  // Locate() in 32-bit lanes.
  BLOOMLINE_INLINE void LocateInTopLayer() {
    constexpr auto kRatioLow = static_cast<uint32_t>(kGoldenRatio);
    constexpr uint32_t kRatioHigh = kGoldenRatio >> 32;
    const auto& state = StateOf<State>(view_);
    const uint32_t cell_count = state.top_buckets * kCellsPerBucket;
    const uint32_t narrow_group_bytes = 8 * state.narrow_bits + 1;
    const Vector narrow_bits = Vector{} + state.narrow_bits;
    const Vector narrow_groups = Vector{} + state.top_narrow_groups;
    for (size_t v = 0; v < vectors_; ++v) {
      Vector low;
      Vector high;
      Isa::Split(hashes_ + v * kLanes, &low, &high);
      coefficients_.vectors[v] = low * kRatioLow;
      fingerprints_.vectors[v] = Isa::MultiplyHigh(low, kRatioLow) +
                                 low * kRatioHigh + high * kRatioLow;

      // A true comparison is -1, so subtracting it adds the carry.
      const Vector middle = high * cell_count;
      const Vector cell =
          Isa::MultiplyHigh(high, cell_count) -
          reinterpret_cast<Vector>(middle + Isa::MultiplyHigh(low, cell_count) <
                                   middle);
      cells_.vectors[v] = cell;

      const Vector group = cell / kCellsPerGroup;
      const Vector bits = group < narrow_groups ? narrow_bits : narrow_bits + 1;
      const Vector wide_groups_before =
          group - (group < narrow_groups ? group : narrow_groups);
      const Vector offset = group * narrow_group_bytes + 8 * wide_groups_before;
      const Vector bucket = cell / kCellsPerBucket % kBucketsPerGroup;
      const Vector slice = offset + 2 * bits * bucket;
      bits_.vectors[v] = bits;
      thresholds_.vectors[v] = offset + 4 * bits;
      // The last term is 1 for a slice that follows the threshold byte.
      firsts_.vectors[v] = slice + bucket / 2;
      seconds_.vectors[v] = slice + 2 * bits + (bucket + 3) / 4;
    }
    // Without this the compiler takes each offset out of a register, which is
    // slower than loading it.
    asm("" ::: "memory");
  }

  BLOOMLINE_INLINE void Prefetch() const {
    const size_t last_byte_read = 16 * PassCount() - 1;
    for (size_t v = 0; v < vectors_; ++v) {
      BLOOMLINE_UNROLL
      for (size_t i = v * kLanes; i < (v + 1) * kLanes; ++i) {
        __builtin_prefetch(view_.bytes + thresholds_.keys[i]);
        __builtin_prefetch(view_.bytes + seconds_.keys[i] + last_byte_read);
      }
    }
  }

  // Spot::IsBumped() in lanes. It reads three bytes past each threshold byte,
  // which is safe as the footer follows.
  BLOOMLINE_INLINE uint32_t Bumped() const {
    uint32_t bumped = 0;
    for (size_t v = 0; v < vectors_; ++v) {
      const Vector packed =
          Isa::LoadLanes(view_.bytes, thresholds_.keys + v * kLanes);
      const Vector bucket =
          cells_.vectors[v] / kCellsPerBucket % kBucketsPerGroup;
      const Vector cell = cells_.vectors[v] % kCellsPerBucket;
      const Vector least_threshold = cell > 1 ? cell : Vector{} + 1;
      bumped |= Isa::LanesBelow(packed >> 2 * bucket & 3, least_threshold)
                << v * kLanes;
    }
    return bumped;
  }

  // Points the lanes of the `bumped` keys at the layers that keep them. They
  // are too few for vectors. Returns those that no layer keeps.
  BLOOMLINE_INLINE uint32_t LocateInDeeperLayers(uint32_t bumped) {
    const auto& state = StateOf<State>(view_);
    Layer layer = state.second;
    for (uint32_t index = 1; bumped != 0 && index < state.layer_count;
         ++index) {
      if (index > 1) layer = NextLayer(view_, layer, index);
      uint32_t bumped_again = 0;
      for (; bumped != 0; bumped &= bumped - 1) {
        const int i = __builtin_ctz(bumped);
        hashes_[i] = NextLayerHash(RowOf(hashes_[i]));
        const Spot spot = Locate(layer, state.narrow_bits, hashes_[i]);
        spot.Prefetch();
        bumped_again |= uint32_t{spot.IsBumped()} << i;
        firsts_.keys[i] = static_cast<uint32_t>(spot.first() - view_.bytes);
        seconds_.keys[i] = static_cast<uint32_t>(spot.second() - view_.bytes);
        bits_.keys[i] = static_cast<uint32_t>(spot.bits);
        coefficients_.keys[i] = static_cast<uint32_t>(spot.row);
        fingerprints_.keys[i] = static_cast<uint32_t>(spot.row >> 32);
      }
      bumped = bumped_again;
    }
    return bumped;
  }

  // A pass tests eight fingerprint bits, and there are enough for a wide group.
  BLOOMLINE_INLINE uint32_t PassCount() const {
    return StateOf<State>(view_).narrow_bits / 8 + 1;
  }

  BLOOMLINE_INLINE uint32_t Matching() const {
    const Vector one = Vector{} + 1;
    uint32_t matching = ~0U;
    for (uint32_t bit = 0; bit < 8 * PassCount(); bit += 8) {
      uint32_t passed = 0;
      for (size_t v = 0; v < vectors_; ++v) {
        const Vector parities = Isa::LaneParities(
            view_.bytes + 2 * bit, firsts_.keys + v * kLanes,
            seconds_.keys + v * kLanes, coefficients_.vectors[v]);
        const Vector tested = ((one << bits_.vectors[v]) - 1) & 0xFFU << bit;
        const Vector wrong = fingerprints_.vectors[v] ^ parities << bit;
        passed |= Isa::LanesBelow(wrong & tested, one) << v * kLanes;
      }
      matching &= passed;
    }
    return matching;
  }

  static BLOOMLINE_INLINE void Spread(uint32_t keys, size_t count,
                                      bool* answers) {
    constexpr uint64_t kEachByte = 0x0101010101010101;
    size_t i = 0;
    for (; i + 8 <= count; i += 8) {
      // Byte j keeps bit j, which the sum then carries to the top of the byte.
      const uint64_t bits = (keys >> i & 0xFF) * kEachByte & 0x8040201008040201;
      Store(reinterpret_cast<uint8_t*>(answers + i),
            (bits + 0x7F * kEachByte) >> 7 & kEachByte);
    }
    for (; i < count; ++i) answers[i] = keys >> i & 1;
  }

  const View& view_;
  const size_t vectors_;
  alignas(64) uint64_t hashes_[kBatch];
  Numbers cells_;
  Numbers coefficients_;
  Numbers fingerprints_;
  Numbers bits_;        // Of the fingerprint.
  Numbers thresholds_;  // These three are offsets into the block.
  Numbers firsts_;
  Numbers seconds_;
};

}  // namespace bloomline::internal::compact
BLOOMLINE_END_KERNELS

#endif  // BLOOMLINE_LIB_LAYOUTS_COMPACT_LANE_LOOKUP_H_
