// The AVX-512 path's own source, compiled for the baseline CPU with SIMDe's
// plain C++ in place of its intrinsics. Linked ahead of the library, this
// replaces each avx512.cc, and primitives/isa.cc.

// Included before any BLOOMLINE_TARGET is defined, this asks for no features.
#include "primitives/target.h"

#define SIMDE_ENABLE_NATIVE_ALIASES
#include <simde/x86/avx512.h>

// NOLINTBEGIN(bugprone-reserved-identifier,bugprone-suspicious-include)
// GCC's and Clang's guards keep the real <immintrin.h> out.
#define _IMMINTRIN_H_INCLUDED
#define __IMMINTRIN_H
// SIMDe 0.7 lacks these.
#define __mmask16 simde__mmask16
#undef _mm512_maskz_sllv_epi32
#define _mm512_maskz_sllv_epi32(mask, values, counts) \
  _mm512_maskz_mov_epi32(mask, _mm512_sllv_epi32(values, counts))
#undef _mm512_maskz_srli_epi64
#define _mm512_maskz_srli_epi64(mask, values, count) \
  _mm512_maskz_mov_epi64(mask, _mm512_srli_epi64(values, count))
#undef _mm512_maskz_cvtepu8_epi32
#define _mm512_maskz_cvtepu8_epi32(mask, bytes)                               \
  _mm512_maskz_mov_epi32(                                                     \
      mask,                                                                   \
      _mm512_inserti64x4(_mm512_castsi256_si512(_mm256_cvtepu8_epi32(bytes)), \
                         _mm256_cvtepu8_epi32(_mm_srli_si128(bytes, 8)), 1))
#undef _mm_test_epi16_mask
#define _mm_test_epi16_mask(a, b)                      \
  (_mm512_test_epi16_mask(_mm512_broadcast_i32x4(a),   \
                          _mm512_broadcast_i32x4(b)) & \
   0xFF)
#include "changing/avx512.cc"
#include "dispatch/avx512.cc"
// NOLINTEND(bugprone-reserved-identifier,bugprone-suspicious-include)

namespace bloomline::internal {

bool CpuSupports(IsaId isa) {
  return isa == IsaId::kAvx512 || isa == IsaId::kPortable;
}

IsaId ActiveIsa() { return IsaId::kAvx512; }

}  // namespace bloomline::internal
