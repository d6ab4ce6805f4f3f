#ifndef BLOOMLINE_LIB_CHANGING_KERNELS_H_
#define BLOOMLINE_LIB_CHANGING_KERNELS_H_

// The blocked filter's loops.

#include <cstddef>
#include <cstdint>

#include "changing/calls.h"
#include "layouts/bloom/kernels.h"

BLOOMLINE_BEGIN_KERNELS
namespace bloomline::internal::changing {

template <typename Isa>
struct BlockedLookup : OnLine<Isa> {
  static BLOOMLINE_INLINE bool LookUp(const View& view, uint64_t hash) {
    return bloom::LineKernels<Isa>::Matches(BlockedLookup::Line(view, hash),
                                            hash, ProbesPerKey(view));
  }

  static BLOOMLINE_INLINE bool Apply(const View& view, uint64_t hash) {
    return LookUp(view, hash);
  }
};

// For one key at a time, vectors help only if they hold a whole line.
template <typename Isa>
struct BlockedAdd : OnLine<Isa> {
  static BLOOMLINE_INLINE bool Apply(const View& view, uint64_t hash) {
    uint8_t* const line = BlockedAdd::Line(view, hash);
    if constexpr (sizeof(typename Isa::Vector) == bloom::kLineBytes) {
      if (__builtin_expect(ProbesPerKey(view) <= bloom::kProbesPerRound, 1))
        return Isa::AddBits(line, hash, bloom::kMultipliers,
                            ProbesPerKey(view));
    }
    uint64_t missing = 0;
    ForEachPosition(hash, ProbesPerKey(view), [&](size_t position) {
      uint64_t bit = uint64_t{1} << position % 64;
      // Makes the compiler compute `bit` first, so that it can then shift
      // `position` in place rather than copy it.
      asm("" : "+r"(position), "+r"(bit));
      uint8_t* const word = line + position / 64 * 8;
      const auto bits = Load<uint64_t>(word);
      missing |= bit & ~bits;
      Store(word, bits | bit);
    });
    return missing != 0;
  }
};

// Single lookups are a Reader's. Batches may be far longer than RocksDB's, so
// they go through the pipeline of Calls.
template <typename Isa>
constexpr BlockedKernels MakeBlockedKernels() {
  using Single = SingleLookups<BlockedLookup<Isa>>;
  using Batch = Calls<BlockedLookup<Isa>>;
  return {{Single::Key, Single::Hash, Batch::LookUpBatch, Batch::LookUpBatch},
          AddersOf<BlockedAdd<Isa>>()};
}

}  // namespace bloomline::internal::changing
BLOOMLINE_END_KERNELS

#endif  // BLOOMLINE_LIB_CHANGING_KERNELS_H_
