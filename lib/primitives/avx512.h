#ifndef BLOOMLINE_LIB_PRIMITIVES_AVX512_H_
#define BLOOMLINE_LIB_PRIMITIVES_AVX512_H_

// portable.h and avx2.h say what each operation does.

#define BLOOMLINE_TARGET "avx2,bmi,bmi2,avx512f,avx512vl,avx512bw,avx512bitalg"

#include "primitives/x86_common.h"

BLOOMLINE_BEGIN_KERNELS
namespace bloomline::internal {

struct Avx512 : X86Common<Avx512> {
  static BLOOMLINE_INLINE bool HasBits(const uint8_t* line, uint64_t hash,
                                       const Multipliers& multipliers,
                                       uint32_t count) {
    const __m256i products = Products(hash, multipliers);
    const __m256i words = _mm256_permutex2var_epi32(
        Load256(line), _mm256_srli_epi32(products, 28), Load256(line + 32));
    // A rotation uses only the low five bits of its count.
    const __m256i bits = _mm256_rolv_epi32(
        _mm256_set1_epi32(1), _mm256_srli_epi32(products, kPositionShift));
    const uint32_t wanted = (1U << count) - 1;
    return (_mm256_test_epi32_mask(words, bits) & wanted) == wanted;
  }

  // A shift by 32 or more gives zero, so the bit lands in its own word alone.
  static BLOOMLINE_INLINE __m512i BitAt(int position) {
    const __m512i starts =
        _mm512_setr_epi32(0, 32, 64, 96, 128, 160, 192, 224, 256, 288, 320, 352,
                          384, 416, 448, 480);
    return _mm512_maskz_sllv_epi32(
        0xFFFF, _mm512_set1_epi32(1),
        _mm512_xor_si512(_mm512_set1_epi32(position), starts));
  }

  template <uint32_t kCount>
  static BLOOMLINE_INLINE void SetBits(uint8_t* line, const Round& round,
                                       const Multipliers& /*multipliers*/) {
    __m512i words = _mm512_loadu_si512(line);
    BLOOMLINE_UNROLL
    for (uint32_t i = 0; i < kCount; ++i) {
      words = _mm512_or_si512(words, BitAt(round.positions[i]));
    }
    _mm512_storeu_si512(line, words);
  }

  // Sets the first `count` bits of a round, and says whether any was clear.
  // Only an instruction set whose vector holds a whole line has this.
  static BLOOMLINE_INLINE bool AddBits(uint8_t* line, uint64_t hash,
                                       const Multipliers& multipliers,
                                       uint32_t count) {
    Round round;
    Prepare(hash, multipliers, &round);
    asm("" : "+m"(round));  // Keeps it in memory: see Round.
    __m512i bits = BitAt(round.positions[0]);
    BLOOMLINE_UNROLL
    for (uint32_t i = 1; i < kRoundSize; ++i) {
      if (i == count) break;
      bits = _mm512_or_si512(bits, BitAt(round.positions[i]));
    }
    const __m512i words = _mm512_loadu_si512(line);
    const __m512i both = _mm512_or_si512(words, bits);
    _mm512_storeu_si512(line, both);
    return _mm512_cmpeq_epi32_mask(words, both) != 0xFFFF;
  }

  static constexpr uint32_t kLanes = 16;
  using Vector = uint32_t __attribute__((vector_size(4 * kLanes)));

  // Compilers fold this and the XOR that follows into one masked instruction.
  static BLOOMLINE_INLINE Vector IfAny(Vector value, Vector bits, Vector bit) {
    return reinterpret_cast<Vector>(_mm512_maskz_mov_epi32(
        _mm512_test_epi32_mask(reinterpret_cast<__m512i>(bits),
                               reinterpret_cast<__m512i>(bit)),
        reinterpret_cast<__m512i>(value)));
  }

  static BLOOMLINE_INLINE void Split(const uint64_t* numbers, Vector* low,
                                     Vector* high) {
    __m512i halves[2];
    Deinterleave(_mm512_loadu_si512(numbers), _mm512_loadu_si512(numbers + 8),
                 &halves[0], &halves[1]);
    *low = reinterpret_cast<Vector>(halves[0]);
    *high = reinterpret_cast<Vector>(halves[1]);
  }

  static BLOOMLINE_INLINE Vector MultiplyHigh(Vector lanes, uint32_t factor) {
    constexpr Vector kHighHalves = {1, 17, 3,  19, 5,  21, 7,  23,
                                    9, 25, 11, 27, 13, 29, 15, 31};
    const auto even = reinterpret_cast<__m512i>(lanes);
    const __m512i odd = _mm512_maskz_srli_epi64(0xFF, even, 32);
    const __m512i factors = _mm512_set1_epi32(static_cast<int>(factor));
    return reinterpret_cast<Vector>(
        _mm512_permutex2var_epi32(_mm512_maskz_mul_epu32(0xFF, even, factors),
                                  reinterpret_cast<__m512i>(kHighHalves),
                                  _mm512_maskz_mul_epu32(0xFF, odd, factors)));
  }

  static BLOOMLINE_INLINE Vector LoadLanes(const uint8_t* bytes,
                                           const uint32_t* offsets) {
    __m512i lanes = _mm512_castsi128_si512(LoadFour(bytes, offsets));
    lanes = _mm512_inserti32x4(lanes, LoadFour(bytes, offsets + 4), 1);
    lanes = _mm512_inserti32x4(lanes, LoadFour(bytes, offsets + 8), 2);
    return reinterpret_cast<Vector>(
        _mm512_inserti32x4(lanes, LoadFour(bytes, offsets + 12), 3));
  }

  static BLOOMLINE_INLINE uint32_t LanesBelow(Vector a, Vector b) {
    return _mm512_cmpgt_epi32_mask(reinterpret_cast<__m512i>(b),
                                   reinterpret_cast<__m512i>(a));
  }

  static BLOOMLINE_INLINE uint32_t Parities(const uint8_t* first,
                                            const uint8_t* second,
                                            uint32_t coefficients) {
    const __m128i counts =
        _mm_popcnt_epi16(Selected(first, second, coefficients));
    return _mm_test_epi16_mask(counts, _mm_set1_epi16(1));
  }

  static BLOOMLINE_INLINE Vector LaneParities(const uint8_t* bytes,
                                              const uint32_t* firsts,
                                              const uint32_t* seconds,
                                              Vector coefficients) {
    int parities[4];  // Of four lanes each.
    BLOOMLINE_UNROLL
    for (uint32_t i = 0; i < 4; ++i) {
      const auto selected = [&](const uint32_t* offsets, uint32_t half) {
        __m512i words = _mm512_castsi128_si512(Load128(bytes + offsets[0]));
        words = _mm512_inserti32x4(words, Load128(bytes + offsets[1]), 1);
        words = _mm512_inserti32x4(words, Load128(bytes + offsets[2]), 2);
        words = _mm512_inserti32x4(words, Load128(bytes + offsets[3]), 3);
        // Repeats that half of a lane's coefficients beside each of its words.
        constexpr Vector kQuarter = {0, 0, 0, 0, 1, 1, 1, 1,
                                     2, 2, 2, 2, 3, 3, 3, 3};
        const Vector sources = (2 * (kQuarter + 4 * i) + half) * 0x10001;
        return _mm512_and_si512(
            words,
            _mm512_permutexvar_epi16(reinterpret_cast<__m512i>(sources),
                                     reinterpret_cast<__m512i>(coefficients)));
      };
      const __m512i counts = _mm512_popcnt_epi16(_mm512_xor_si512(
          selected(firsts + 4 * i, 0), selected(seconds + 4 * i, 1)));
      parities[i] = static_cast<int>(
          _mm512_test_epi16_mask(counts, _mm512_set1_epi16(1)));
    }
    return reinterpret_cast<Vector>(_mm512_maskz_cvtepu8_epi32(
        0xFFFF,
        _mm_setr_epi32(parities[0], parities[1], parities[2], parities[3])));
  }

  static BLOOMLINE_INLINE void Gather(const uint64_t* const* rows,
                                      uint32_t first, Vector* out) {
    __m512i quads[4];  // Two rows of each of four lanes.
    BLOOMLINE_UNROLL
    for (int i = 0; i < 4; ++i) {
      const auto* const* lanes = rows + 4 * i;
      quads[i] = _mm512_setzero_si512();
      BLOOMLINE_UNROLL
      for (int j = 0; j < 4; ++j) {
        quads[i] = _mm512_mask_broadcast_i32x4(
            quads[i], static_cast<__mmask16>(0xF << (4 * j)),
            _mm_loadu_si128(
                reinterpret_cast<const __m128i*>(lanes[j] + first)));
      }
    }
    __m512i halves[4] = {};
    Deinterleave(quads[0], quads[1], &halves[0], &halves[1]);
    Deinterleave(quads[2], quads[3], &halves[2], &halves[3]);
    Deinterleave(halves[0], halves[2], &quads[0], &quads[2]);
    Deinterleave(halves[1], halves[3], &quads[1], &quads[3]);
    BLOOMLINE_UNROLL
    for (int i = 0; i < 4; ++i) out[i] = reinterpret_cast<Vector>(quads[i]);
  }

  static BLOOMLINE_INLINE void Deinterleave(__m512i a, __m512i b, __m512i* even,
                                            __m512i* odd) {
    constexpr Vector kEven = {0,  2,  4,  6,  8,  10, 12, 14,
                              16, 18, 20, 22, 24, 26, 28, 30};
    *even = _mm512_permutex2var_epi32(a, reinterpret_cast<__m512i>(kEven), b);
    *odd =
        _mm512_permutex2var_epi32(a, reinterpret_cast<__m512i>(kEven + 1), b);
  }
};

}  // namespace bloomline::internal
BLOOMLINE_END_KERNELS

#endif  // BLOOMLINE_LIB_PRIMITIVES_AVX512_H_
