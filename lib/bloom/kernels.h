#ifndef BLOOMLINE_LIB_BLOOM_KERNELS_H_
#define BLOOMLINE_LIB_BLOOM_KERNELS_H_

// The `bloom` layout's loops. See isa/kernels.h for how this file is included.
//
// `Isa::HasBits(line, hash, count)` tests the first `count` (1 to 8) bits of a
// round.

#include "isa/prelude.h"

namespace bloomline::internal::bloom {

template <typename Isa>
class LineKernels {
 public:
  template <typename Key>
  BLOOMLINE_KERNEL static bool Probe(const View& view, Key key) noexcept {
    const uint64_t hash = HashKey(key);
    return Matches(Line(view, hash), hash, view.checks);
  }

  template <typename Key>
  BLOOMLINE_KERNEL static void ProbeBatch(const View& view, const Key* keys,
                                          size_t count,
                                          bool* answers) noexcept {
    const uint32_t probes = view.checks;
    for (size_t done = 0; done < count; done += kBatch) {
      const size_t size = std::min(kBatch, count - done);
      uint64_t hashes[kBatch];
      const uint8_t* lines[kBatch];
      for (size_t i = 0; i < size; ++i) {
        hashes[i] = HashKey(keys[done + i]);
        lines[i] = Line(view, hashes[i]);
        // An unaligned block spreads its lines over two of the cache's.
        __builtin_prefetch(lines[i]);
        __builtin_prefetch(lines[i] + kLineBytes - 1);
      }
      for (size_t i = 0; i < size; ++i) {
        answers[done + i] = Matches(lines[i], hashes[i], probes);
      }
    }
  }

  // Sets the bits of `count` hashes in a filter of `lines` lines.
  static void Fill(const uint64_t* hashes, size_t count, uint32_t probes,
                   uint8_t* bytes, uint64_t lines) noexcept {
    for (size_t done = 0; done < count; done += kFillBatch) {
      const size_t size = std::min(kFillBatch, count - done);
      uint64_t rounds[kFillBatch];
      uint8_t* targets[kFillBatch];
      for (size_t i = 0; i < size; ++i) {
        rounds[i] = hashes[done + i];
        targets[i] = bytes + LineOffset(rounds[i], lines);
      }
      for (uint32_t probe = 0; probe < probes; ++probe) {
        if (probe > 0 && probe % kProbesPerRound == 0) {
          for (size_t i = 0; i < size; ++i) rounds[i] = NextRound(rounds[i]);
        }
        for (size_t i = 0; i < size; ++i) {
          const uint32_t bit = BitPosition(rounds[i], probe % kProbesPerRound);
          targets[i][bit / 8] |= static_cast<uint8_t>(1U << (bit % 8));
        }
      }
    }
  }

 private:
  static constexpr size_t kFillBatch = 64;

  static BLOOMLINE_INLINE const uint8_t* Line(const View& view, uint64_t hash) {
    return view.layers[0].bytes + LineOffset(hash, view.layers[0].buckets);
  }

  static BLOOMLINE_INLINE bool Matches(const uint8_t* line, uint64_t hash,
                                       uint32_t probes) {
    for (; __builtin_expect(probes > kProbesPerRound, 0);
         probes -= kProbesPerRound) {
      if (!Isa::HasBits(line, hash, kProbesPerRound)) return false;
      hash = NextRound(hash);
    }
    return Isa::HasBits(line, hash, probes);
  }
};

}  // namespace bloomline::internal::bloom

#endif  // BLOOMLINE_LIB_BLOOM_KERNELS_H_
