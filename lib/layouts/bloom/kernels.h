#ifndef BLOOMLINE_LIB_LAYOUTS_BLOOM_KERNELS_H_
#define BLOOMLINE_LIB_LAYOUTS_BLOOM_KERNELS_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "block/lookup_kernels.h"
#include "layouts/bloom/geometry.h"
#include "layouts/bloom/layout.h"

BLOOMLINE_BEGIN_KERNELS
namespace bloomline::internal::bloom {

template <typename Isa>
class LineKernels {
 public:
  static BLOOMLINE_INLINE bool LookUp(const View& view, uint64_t hash) {
    return Matches(Line(view, hash), hash, StateOf<State>(view).probes);
  }

  template <typename Keys>
  BLOOMLINE_KERNEL static void LookUpBatch(const View& view, Keys keys,
                                           size_t count,
                                           bool* answers) noexcept {
    const uint32_t probes = StateOf<State>(view).probes;
    for (size_t done = 0; done < count; done += kBatch) {
      const size_t size = std::min(kBatch, count - done);
      uint64_t hashes[kBatch];
      const uint8_t* lines[kBatch];
      for (size_t i = 0; i < size; ++i) {
        hashes[i] = HashKey(keys[done + i]);
        lines[i] = Line(view, hashes[i]);
        // In an unaligned block, a line straddles two cache lines.
        __builtin_prefetch(lines[i]);
        __builtin_prefetch(lines[i] + kLineBytes - 1);
      }
      // The usual single round gets a loop with nothing else in it.
      if (probes <= kProbesPerRound) {
        for (size_t i = 0; i < size; ++i) {
          answers[done + i] =
              Isa::HasBits(lines[i], hashes[i], kMultipliers, probes);
        }
        continue;
      }
      for (size_t i = 0; i < size; ++i) {
        answers[done + i] = Matches(lines[i], hashes[i], probes);
      }
    }
  }

  static BLOOMLINE_INLINE bool Matches(const uint8_t* line, uint64_t hash,
                                       uint32_t probes) {
    for (; __builtin_expect(probes > kProbesPerRound, 0);
         probes -= kProbesPerRound) {
      if (!Isa::HasBits(line, hash, kMultipliers, kProbesPerRound))
        return false;
      hash = NextRound(hash);
    }
    return Isa::HasBits(line, hash, kMultipliers, probes);
  }

  static void Fill(const uint64_t* hashes, size_t count, uint32_t probes,
                   uint8_t* bytes, uint64_t lines) noexcept {
    static constexpr decltype(&FillRound<1>) kByCount[] = {
        FillRound<1>, FillRound<2>, FillRound<3>, FillRound<4>,
        FillRound<5>, FillRound<6>, FillRound<7>, FillRound<8>};
    for (uint32_t done = 0; done < probes; done += kProbesPerRound) {
      kByCount[std::min(probes - done, kProbesPerRound) - 1](
          hashes, count, done / kProbesPerRound, bytes, lines);
    }
  }

 private:
  static constexpr size_t kFillBatch = 64;

  template <uint32_t kCount>
  static void FillRound(const uint64_t* hashes, size_t count, uint32_t round,
                        uint8_t* bytes, uint64_t lines) {
    // The first loop starts a batch's cache misses, so they overlap, and the
    // second finds the lines loaded.
    for (size_t done = 0; done < count; done += kFillBatch) {
      const size_t size = std::min(kFillBatch, count - done);
      uint8_t* targets[kFillBatch];
      typename Isa::Round rounds[kFillBatch];
      for (size_t i = 0; i < size; ++i) {
        uint64_t hash = hashes[done + i];
        targets[i] = bytes + LineOffset(hash, lines);
        __builtin_prefetch(targets[i], 1);
        __builtin_prefetch(targets[i] + kLineBytes - 1, 1);
        for (uint32_t r = 0; __builtin_expect(r < round, 0); ++r)
          hash = NextRound(hash);
        Isa::Prepare(hash, kMultipliers, &rounds[i]);
      }
      for (size_t i = 0; i < size; ++i) {
        Isa::template SetBits<kCount>(targets[i], rounds[i], kMultipliers);
      }
    }
  }

  static BLOOMLINE_INLINE const uint8_t* Line(const View& view, uint64_t hash) {
    return view.bytes + LineOffset(hash, StateOf<State>(view).lines);
  }
};

template <typename Isa>
inline constexpr BloomLayout kLayout(Kernels{LookupsOf<LineKernels<Isa>>(),
                                             LineKernels<Isa>::Fill});

}  // namespace bloomline::internal::bloom
BLOOMLINE_END_KERNELS

#endif  // BLOOMLINE_LIB_LAYOUTS_BLOOM_KERNELS_H_
