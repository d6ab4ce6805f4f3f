#ifndef BLOOMLINE_LIB_PRIMITIVES_PORTABLE_H_
#define BLOOMLINE_LIB_PRIMITIVES_PORTABLE_H_

#include <cstddef>
#include <cstdint>

#include "primitives/round.h"

namespace bloomline::internal {

// The operations that every instruction set has, in plain C++.
struct Portable : ScalarRounds {
  // Whether the first `count` (1 to 8) bits of a round are all set.
  static BLOOMLINE_INLINE bool HasBits(const uint8_t* line, uint64_t hash,
                                       const Multipliers& multipliers,
                                       uint32_t count) {
    // No early exit: it would be mispredicted for most absent keys.
    uint64_t all = 1;
    for (uint32_t i = 0; i < count; ++i) {
      const uint32_t bit = PositionInLine(hash, multipliers[i]);
      all &= Load<uint64_t>(line + bit / 64 * 8) >> (bit % 64);
    }
    return all != 0;
  }

  // Reads eight 16-bit words at each address. Bit i of the result is the parity
  // of `coefficients` AND the two i-th words, that of `second` being the high
  // half.
  static BLOOMLINE_INLINE uint32_t Parities(const uint8_t* first,
                                            const uint8_t* second,
                                            uint32_t coefficients) {
    constexpr uint64_t kEachWord = 0x0001000100010001;
    const uint64_t low = (coefficients & 0xFFFF) * kEachWord;
    const uint64_t high = (coefficients >> 16) * kEachWord;
    uint64_t bytes = 0;  // Words 0 to 3 in the even bytes, 4 to 7 in the odd.
    BLOOMLINE_UNROLL
    for (size_t half = 0; half < 2; ++half) {
      const uint64_t words = (Load<uint64_t>(first + 8 * half) & low) ^
                             (Load<uint64_t>(second + 8 * half) & high);
      bytes |= ((words ^ words >> 8) & kEachWord * 0xFF) << (8 * half);
    }
    bytes ^= bytes >> 4;
    bytes ^= bytes >> 2;
    bytes ^= bytes >> 1;
    // The product has each byte's low bit at its word's place in the top byte.
    return static_cast<uint32_t>(
        (bytes & 0x0101010101010101) * 0x0110022004400880 >> 56);
  }

  // The compiler maps this to whatever the baseline CPU has.
  static constexpr uint32_t kLanes = 4;
  using Vector = uint32_t __attribute__((vector_size(4 * kLanes)));

  // `value` in the lanes where `bits` has `bit`, and zero elsewhere. `bit` has
  // at most one bit set, and where that is bit 31, `value` must be zero.
  static BLOOMLINE_INLINE Vector IfAny(Vector value, Vector bits, Vector bit) {
    return value & ~reinterpret_cast<Vector>((bits & bit) == 0);
  }

  // Each lane has its own array in `rows`. Fills four vectors with the halves,
  // low then high, of elements `first` and `first + 1`.
  static BLOOMLINE_INLINE void Gather(const uint64_t* const* rows,
                                      uint32_t first, Vector* out) {
    BLOOMLINE_UNROLL
    for (uint32_t i = 0; i < 4; ++i) {
      const auto half = [&](uint32_t lane) {
        return static_cast<uint32_t>(rows[lane][first + i / 2] >> (i % 2 * 32));
      };
      out[i] = Vector{half(0), half(1), half(2), half(3)};
    }
  }
};

}  // namespace bloomline::internal

#endif  // BLOOMLINE_LIB_PRIMITIVES_PORTABLE_H_
