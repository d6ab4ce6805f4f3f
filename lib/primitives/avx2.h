#ifndef BLOOMLINE_LIB_PRIMITIVES_AVX2_H_
#define BLOOMLINE_LIB_PRIMITIVES_AVX2_H_

// portable.h says what each operation does. Those that it lacks serve lookups
// in vector lanes, and are explained here.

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

  // The low and high halves of kLanes numbers.
  static BLOOMLINE_INLINE void Split(const uint64_t* numbers, Vector* low,
                                     Vector* high) {
    const __m256 a = _mm256_castsi256_ps(
        _mm256_set_m128i(Load128(numbers + 4), Load128(numbers)));
    const __m256 b = _mm256_castsi256_ps(
        _mm256_set_m128i(Load128(numbers + 6), Load128(numbers + 2)));
    *low = reinterpret_cast<Vector>(_mm256_shuffle_ps(a, b, 0x88));
    *high = reinterpret_cast<Vector>(_mm256_shuffle_ps(a, b, 0xDD));
  }

  // The high half of each lane's product.
  static BLOOMLINE_INLINE Vector MultiplyHigh(Vector lanes, uint32_t factor) {
    const auto even = reinterpret_cast<__m256i>(lanes);
    const __m256i factors = _mm256_set1_epi32(static_cast<int>(factor));
    return reinterpret_cast<Vector>(_mm256_blend_epi32(
        _mm256_srli_epi64(_mm256_mul_epu32(even, factors), 32),
        _mm256_mul_epu32(_mm256_srli_epi64(even, 32), factors), 0xAA));
  }

  // A gather, without the instruction of that name, which is slow on many CPUs.
  static BLOOMLINE_INLINE Vector LoadLanes(const uint8_t* bytes,
                                           const uint32_t* offsets) {
    return reinterpret_cast<Vector>(_mm256_set_m128i(
        LoadFour(bytes, offsets + 4), LoadFour(bytes, offsets)));
  }

  // Bit i says whether lane i of `a` is below that of `b`. All are under 2^31.
  static BLOOMLINE_INLINE uint32_t LanesBelow(Vector a, Vector b) {
    return static_cast<uint32_t>(
        _mm256_movemask_ps(reinterpret_cast<__m256>(a - b)));
  }

  static BLOOMLINE_INLINE uint32_t Parities(const uint8_t* first,
                                            const uint8_t* second,
                                            uint32_t coefficients) {
    __m128i words = Selected(first, second, coefficients);
    // Fold each word's parity into its sign bit.
    words = _mm_xor_si128(words, _mm_slli_epi16(words, 8));
    words = _mm_xor_si128(words, _mm_slli_epi16(words, 4));
    words = _mm_xor_si128(words, _mm_slli_epi16(words, 2));
    words = _mm_xor_si128(words, _mm_add_epi16(words, words));
    return static_cast<uint32_t>(
        _mm_movemask_epi8(_mm_packs_epi16(words, _mm_setzero_si128())));
  }

  // Parities() in each lane, whose addresses are offsets from `bytes`.
  static BLOOMLINE_INLINE Vector LaneParities(const uint8_t* bytes,
                                              const uint32_t* firsts,
                                              const uint32_t* seconds,
                                              Vector coefficients) {
    __m256i folded[4];  // Of lanes i and i + 4: each word's two bytes, added.
    BLOOMLINE_UNROLL
    for (int i = 0; i < 4; ++i) {
      const auto selected = [&](const uint32_t* offsets, int half) {
        const __m256i words = _mm256_set_m128i(Load128(bytes + offsets[i + 4]),
                                               Load128(bytes + offsets[i]));
        const auto sources =
            static_cast<int16_t>(0x0100 + 0x0202 * (2 * i + half));
        return words &
               _mm256_shuffle_epi8(reinterpret_cast<__m256i>(coefficients),
                                   _mm256_set1_epi16(sources));
      };
      const __m256i words = selected(firsts, 0) ^ selected(seconds, 1);
      folded[i] = _mm256_srai_epi16(words ^ _mm256_slli_epi16(words, 8), 8);
    }
    const auto signs = [&](int i) {
      __m256i both = _mm256_packs_epi16(folded[i], folded[i + 1]);
      both ^= _mm256_slli_epi16(both, 4);
      both ^= _mm256_slli_epi16(both, 2);
      both ^= _mm256_add_epi16(both, both);
      return _mm256_movemask_epi8(both);
    };
    const __m128i in_order = _mm_unpacklo_epi16(_mm_cvtsi32_si128(signs(0)),
                                                _mm_cvtsi32_si128(signs(2)));
    return reinterpret_cast<Vector>(_mm256_cvtepu8_epi32(in_order));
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
