#ifndef BLOOMLINE_LIB_PRIMITIVES_AVX2_H_
#define BLOOMLINE_LIB_PRIMITIVES_AVX2_H_

// portable.h says what each operation does.

#define BLOOMLINE_TARGET "avx2,bmi,bmi2"

#include "primitives/x86_common.h"

BLOOMLINE_BEGIN_KERNELS
namespace bloomline::internal {

// Eight values from index 8 - n on are n ones, then zeros.
alignas(64) inline constexpr uint32_t kOnesThenZeros[16] = {1, 1, 1, 1,
                                                            1, 1, 1, 1};

struct Avx2 : X86Common<Avx2> {
  static BLOOMLINE_INLINE bool HasBits(const uint8_t* line, uint64_t hash,
                                       const Multipliers& multipliers,
                                       uint32_t count) {
    const __m256i products = Products(hash, multipliers);
    // A product's sign picks the line's half, and its next three bits the word.
    const __m256i indexes = _mm256_srli_epi32(products, 28);
    const __m256i words = _mm256_castps_si256(_mm256_blendv_ps(
        _mm256_castsi256_ps(
            _mm256_permutevar8x32_epi32(Load256(line), indexes)),
        _mm256_castsi256_ps(
            _mm256_permutevar8x32_epi32(Load256(line + 32), indexes)),
        _mm256_castsi256_ps(products)));
    const __m256i bits = _mm256_sllv_epi32(
        Load256(kOnesThenZeros + 8 - count),
        _mm256_srli_epi32(_mm256_slli_epi32(products, 4), 27));
    return _mm256_testc_si256(words, bits) != 0;
  }

  // A shift by 32 or more gives zero, so each bit lands in its own word alone.
  template <uint32_t kCount>
  static BLOOMLINE_INLINE void SetBits(uint8_t* line, const Round& round,
                                       const Multipliers& /*multipliers*/) {
    const __m256i one = _mm256_set1_epi32(1);
    const __m256i low_starts =
        _mm256_setr_epi32(0, 32, 64, 96, 128, 160, 192, 224);
    const __m256i high_starts =
        _mm256_or_si256(low_starts, _mm256_set1_epi32(256));
    __m256i low = Load256(line);
    __m256i high = Load256(line + 32);
    BLOOMLINE_UNROLL
    for (uint32_t i = 0; i < kCount; ++i) {
      const __m256i position = _mm256_set1_epi32(round.positions[i]);
      low = _mm256_or_si256(
          low, _mm256_sllv_epi32(one, _mm256_xor_si256(position, low_starts)));
      high = _mm256_or_si256(
          high,
          _mm256_sllv_epi32(one, _mm256_xor_si256(position, high_starts)));
    }
    _mm256_storeu_si256(reinterpret_cast<__m256i*>(line), low);
    _mm256_storeu_si256(reinterpret_cast<__m256i*>(line + 32), high);
  }

  static constexpr uint32_t kLanes = 8;
  using Vector = uint32_t __attribute__((vector_size(4 * kLanes)));

  // VPSIGND compares and masks in one instruction. It would negate `value` if
  // `bit` were bit 31, which is why callers pass zero in that case.
  static BLOOMLINE_INLINE Vector IfAny(Vector value, Vector bits, Vector bit) {
    return reinterpret_cast<Vector>(
        _mm256_sign_epi32(reinterpret_cast<__m256i>(value),
                          reinterpret_cast<__m256i>(bits & bit)));
  }

  static BLOOMLINE_INLINE void Gather(const uint64_t* const* rows,
                                      uint32_t first, Vector* out) {
    __m256i pairs[4];
    BLOOMLINE_UNROLL
    for (int i = 0; i < 4; ++i) {
      pairs[i] = _mm256_loadu2_m128i(
          reinterpret_cast<const __m128i*>(rows[i + 4] + first),
          reinterpret_cast<const __m128i*>(rows[i] + first));
    }
    const __m256i low01 = _mm256_unpacklo_epi32(pairs[0], pairs[1]);
    const __m256i low23 = _mm256_unpacklo_epi32(pairs[2], pairs[3]);
    const __m256i high01 = _mm256_unpackhi_epi32(pairs[0], pairs[1]);
    const __m256i high23 = _mm256_unpackhi_epi32(pairs[2], pairs[3]);
    out[0] = reinterpret_cast<Vector>(_mm256_unpacklo_epi64(low01, low23));
    out[1] = reinterpret_cast<Vector>(_mm256_unpackhi_epi64(low01, low23));
    out[2] = reinterpret_cast<Vector>(_mm256_unpacklo_epi64(high01, high23));
    out[3] = reinterpret_cast<Vector>(_mm256_unpackhi_epi64(high01, high23));
  }
};

}  // namespace bloomline::internal
BLOOMLINE_END_KERNELS

#endif  // BLOOMLINE_LIB_PRIMITIVES_AVX2_H_
