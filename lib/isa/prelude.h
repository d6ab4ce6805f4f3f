#ifndef BLOOMLINE_LIB_ISA_PRELUDE_H_
#define BLOOMLINE_LIB_ISA_PRELUDE_H_

// All that kernels may use. It is included before any target region opens, so
// that shared inline functions are compiled for the baseline CPU.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>
#include <type_traits>

#include "bloomline/hash.h"
#include "bloomline/internal/bits.h"
#include "bloomline/internal/bloom_geometry.h"
#include "bloomline/internal/key_hash.h"
#include "compact/chains.h"
#include "compact/geometry.h"
#include "isa/kernels.h"

// Hashing, locating and probing become one function.
#define BLOOMLINE_KERNEL __attribute__((flatten))

#define BLOOMLINE_PRAGMA(text) _Pragma(#text)
#if defined(__clang__)
#define BLOOMLINE_BEGIN_TARGET(features)                                   \
  BLOOMLINE_PRAGMA(clang attribute push(__attribute__((target(features))), \
                                        apply_to = function))
#define BLOOMLINE_END_TARGET _Pragma("clang attribute pop")
#else
#define BLOOMLINE_BEGIN_TARGET(features) \
  _Pragma("GCC push_options") BLOOMLINE_PRAGMA(GCC target(features))
#define BLOOMLINE_END_TARGET _Pragma("GCC pop_options")
#endif

namespace bloomline::internal {

// Keys whose cache misses a batch probe overlaps. RocksDB sends at most 32.
inline constexpr size_t kBatch = 32;

// For an `Isa` with no better way to set bits.
struct ScalarSetter {
  using Round = uint64_t;

  static BLOOMLINE_INLINE void Prepare(uint64_t hash, Round* round) {
    *round = hash;
  }

  template <uint32_t kCount>
  static BLOOMLINE_INLINE void SetBits(uint8_t* line, Round round) {
    bloom::SetBits(line, round, kCount);
  }
};

}  // namespace bloomline::internal

#endif  // BLOOMLINE_LIB_ISA_PRELUDE_H_
