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
  static BLOOMLINE_INLINE __m256i Load256(const void* bytes) {
    return _mm256_loadu_si256(static_cast<const __m256i*>(bytes));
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

  // Eight words fill only 128 bits, so wider registers would not help.
  static BLOOMLINE_INLINE uint32_t Parities(const uint8_t* first,
                                            const uint8_t* second,
                                            uint32_t coefficients) {
    const __m128i both = _mm_cvtsi32_si128(static_cast<int>(coefficients));
    __m128i words = _mm_xor_si128(
        _mm_and_si128(_mm_loadu_si128(reinterpret_cast<const __m128i*>(first)),
                      _mm_broadcastw_epi16(both)),
        _mm_and_si128(_mm_loadu_si128(reinterpret_cast<const __m128i*>(second)),
                      _mm_shuffle_epi8(both, _mm_set1_epi16(0x0302))));
    // Fold each word's parity into its sign bit.
    words = _mm_xor_si128(words, _mm_slli_epi16(words, 8));
    words = _mm_xor_si128(words, _mm_slli_epi16(words, 4));
    words = _mm_xor_si128(words, _mm_slli_epi16(words, 2));
    words = _mm_xor_si128(words, _mm_add_epi16(words, words));
    return static_cast<uint32_t>(
        _mm_movemask_epi8(_mm_packs_epi16(words, _mm_setzero_si128())));
  }
};

}  // namespace bloomline::internal
BLOOMLINE_END_KERNELS

#endif  // BLOOMLINE_LIB_PRIMITIVES_X86_COMMON_H_
