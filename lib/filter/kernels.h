#ifndef BLOOMLINE_LIB_FILTER_KERNELS_H_
#define BLOOMLINE_LIB_FILTER_KERNELS_H_

// The blocked filter's loops. See isa/kernels.h for how this file is included.

#include "bloom/kernels.h"
#include "filter/calls.h"
#include "isa/prelude.h"

namespace bloomline::internal::filter {

template <typename Isa>
struct BlockedProbe : OnLine<Isa> {
  static BLOOMLINE_INLINE bool Apply(const View& view, uint64_t hash) {
    return bloom::LineKernels<Isa>::Probe(view, hash);
  }
};

// For one key at a time, vectors help only if they hold a whole line. Such an
// `Isa` has `AddBits(line, hash, count)`, which says whether any was missing.
template <typename Isa>
struct BlockedAdd : OnLine<Isa> {
  static BLOOMLINE_INLINE bool Apply(const View& view, uint64_t hash) {
    uint8_t* const line = BlockedAdd::Line(view, hash);
    if constexpr (sizeof(typename Isa::Vector) == bloom::kLineBytes) {
      if (__builtin_expect(view.checks <= bloom::kProbesPerRound, 1))
        return Isa::AddBits(line, hash, view.checks);
    }
    uint64_t missing = 0;
    ForEachPosition(hash, view.checks, [&](size_t position) {
      uint64_t bit = uint64_t{1} << position % 64;
      // Fixes the order of the two shifts, which spares a copy for each probe.
      asm("" : "+r"(position), "+r"(bit));
      uint8_t* const word = line + position / 64 * 8;
      const auto bits = Load<uint64_t>(word);
      missing |= bit & ~bits;
      Store(word, bits | bit);
    });
    return missing != 0;
  }
};

}  // namespace bloomline::internal::filter

#endif  // BLOOMLINE_LIB_FILTER_KERNELS_H_
