#ifndef BLOOMLINE_LIB_PRIMITIVES_ROUND_H_
#define BLOOMLINE_LIB_PRIMITIVES_ROUND_H_

#include <cstdint>

#include "bloomline/internal/bits.h"

// A round is up to eight bit positions in a line of 64 bytes. Each is the top
// nine bits of a 32-bit product: the low half of a hash times a multiplier.
namespace bloomline::internal {

inline constexpr uint32_t kRoundSize = 8;
inline constexpr int kPositionShift = 23;

using Multipliers = uint32_t[kRoundSize];

BLOOMLINE_INLINE uint32_t PositionInLine(uint64_t hash, uint32_t multiplier) {
  return (static_cast<uint32_t>(hash) * multiplier) >> kPositionShift;
}

// Sets the first `count` bits of a round.
BLOOMLINE_INLINE void SetRound(uint8_t* line, uint64_t hash,
                               const Multipliers& multipliers, uint32_t count) {
  BLOOMLINE_UNROLL
  for (uint32_t i = 0; i < count; ++i) {
    const uint32_t bit = PositionInLine(hash, multipliers[i]);
    uint8_t* const word = line + bit / 32 * 4;
    Store(word, Load<uint32_t>(word) | 1U << (bit % 32));
  }
}

// For an instruction set that sets bits no faster with vectors. A kernel calls
// Prepare() for many hashes, and later SetBits() for each.
struct ScalarRounds {
  using Round = uint64_t;

  static BLOOMLINE_INLINE void Prepare(uint64_t hash,
                                       const Multipliers& /*multipliers*/,
                                       Round* round) {
    *round = hash;
  }

  template <uint32_t kCount>
  static BLOOMLINE_INLINE void SetBits(uint8_t* line, Round round,
                                       const Multipliers& multipliers) {
    SetRound(line, round, multipliers, kCount);
  }
};

}  // namespace bloomline::internal

#endif  // BLOOMLINE_LIB_PRIMITIVES_ROUND_H_
