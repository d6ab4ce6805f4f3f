// The AVX-512 path's own source, compiled for the baseline CPU with SIMDe's
// plain C++ in place of its intrinsics. Linked ahead of the library, this
// replaces isa/avx512.cc and isa/dispatch.cc.

#include "isa/prelude.h"

#undef BLOOMLINE_BEGIN_TARGET
#undef BLOOMLINE_END_TARGET
#define BLOOMLINE_BEGIN_TARGET(features)
#define BLOOMLINE_END_TARGET

#define SIMDE_ENABLE_NATIVE_ALIASES
#include <simde/x86/avx512.h>

// NOLINTBEGIN(bugprone-reserved-identifier,bugprone-suspicious-include)
// GCC's and Clang's guards keep the real <immintrin.h> out.
#define _IMMINTRIN_H_INCLUDED
#define __IMMINTRIN_H
// SIMDe 0.7 lacks these two.
#define __mmask16 simde__mmask16
#undef _mm512_maskz_sllv_epi32
#define _mm512_maskz_sllv_epi32(mask, values, counts) \
  _mm512_maskz_mov_epi32(mask, _mm512_sllv_epi32(values, counts))
#include "isa/avx512.cc"
// NOLINTEND(bugprone-reserved-identifier,bugprone-suspicious-include)

namespace bloomline::internal {

std::array<const Kernels*, 3> SupportedKernels() {
  return {&kAvx512Kernels, &kPortableKernels};
}

const Kernels& ActiveKernels() { return kAvx512Kernels; }

}  // namespace bloomline::internal
