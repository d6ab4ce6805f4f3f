#ifndef BLOOMLINE_LIB_PRIMITIVES_X86_COMMON_H_
#define BLOOMLINE_LIB_PRIMITIVES_X86_COMMON_H_

#include <immintrin.h>

#include <cstdint>

#include "primitives/round.h"
#include "primitives/target.h"

BLOOMLINE_BEGIN_KERNELS
namespace bloomline::internal {

// What AVX2 and AVX-512 share. It is a template so that each gets its own copy,
// compiled for its own features.
template <typename Isa>
struct X86Common {
  static BLOOMLINE_INLINE __m128i Load128(const void* bytes) {
    return _mm_loadu_si128(static_cast<const __m128i*>(bytes));
  }

  static BLOOMLINE_INLINE __m256i Load256(const void* bytes) {
    return _mm256_loadu_si256(static_cast<const __m256i*>(bytes));
  }

  // The 32 bits at each of four offsets from `bytes`.
  static BLOOMLINE_INLINE __m128i LoadFour(const uint8_t* bytes,
                                           const uint32_t* offsets) {
    const auto at = [&](int i) {
      return _mm_set1_epi32(Load<int>(bytes + offsets[i]));
    };
    return _mm_blend_epi32(_mm_blend_epi32(at(0), at(1), 0x2),
                           _mm_blend_epi32(at(2), at(3), 0x8), 0xC);
  }

  // The eight products of a round.
  static BLOOMLINE_INLINE __m256i Products(uint64_t hash,
                                           const Multipliers& multipliers) {
    return _mm256_mullo_epi32(_mm256_set1_epi32(static_cast<int>(hash)),
                              Load256(multipliers));
  }

  // The positions wait in memory, because a load can broadcast one to all lanes
  // for free, while a broadcast from a register takes a shuffle.
  struct alignas(32) Round {
    int positions[kRoundSize];
  };

  static BLOOMLINE_INLINE void Prepare(uint64_t hash,
                                       const Multipliers& multipliers,
                                       Round* round) {
    _mm256_storeu_si256(
        reinterpret_cast<__m256i*>(round->positions),
        _mm256_srli_epi32(Products(hash, multipliers), kPositionShift));
  }

  // The solver's operations on 128 bits, for layers with few chains.
  struct FourLanes {
    static constexpr uint32_t kLanes = 4;
    using Vector = uint32_t __attribute__((vector_size(4 * kLanes)));

    // See Avx2::IfAny().
    static BLOOMLINE_INLINE Vector IfAny(Vector value, Vector bits,
                                         Vector bit) {
      return reinterpret_cast<Vector>(
          _mm_sign_epi32(reinterpret_cast<__m128i>(value),
                         reinterpret_cast<__m128i>(bits & bit)));
    }

    static BLOOMLINE_INLINE void Gather(const uint64_t* const* rows,
                                        uint32_t first, Vector* out) {
      const auto pair = [&](int lane) { return Load128(rows[lane] + first); };
      const __m128i low01 = _mm_unpacklo_epi32(pair(0), pair(1));
      const __m128i low23 = _mm_unpacklo_epi32(pair(2), pair(3));
      const __m128i high01 = _mm_unpackhi_epi32(pair(0), pair(1));
      const __m128i high23 = _mm_unpackhi_epi32(pair(2), pair(3));
      out[0] = reinterpret_cast<Vector>(_mm_unpacklo_epi64(low01, low23));
      out[1] = reinterpret_cast<Vector>(_mm_unpackhi_epi64(low01, low23));
      out[2] = reinterpret_cast<Vector>(_mm_unpacklo_epi64(high01, high23));
      out[3] = reinterpret_cast<Vector>(_mm_unpackhi_epi64(high01, high23));
    }
  };

  // Eight words, whose parities are the bits of Parities().
  static BLOOMLINE_INLINE __m128i Selected(const uint8_t* first,
                                           const uint8_t* second,
                                           uint32_t coefficients) {
    const __m128i both = _mm_cvtsi32_si128(static_cast<int>(coefficients));
    return _mm_xor_si128(
        _mm_and_si128(Load128(first), _mm_broadcastw_epi16(both)),
        _mm_and_si128(Load128(second),
                      _mm_shuffle_epi8(both, _mm_set1_epi16(0x0302))));
  }
};

}  // namespace bloomline::internal
BLOOMLINE_END_KERNELS

#endif  // BLOOMLINE_LIB_PRIMITIVES_X86_COMMON_H_
