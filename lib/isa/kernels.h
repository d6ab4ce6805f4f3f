#ifndef BLOOMLINE_LIB_ISA_KERNELS_H_
#define BLOOMLINE_LIB_ISA_KERNELS_H_

#include <array>
#include <cstddef>
#include <cstdint>

#include "bloomline/reader.h"

// Each algorithm is written once, as a template over a small `Isa` struct. The
// file of an instruction set includes isa/prelude.h, opens its target region,
// includes isa/make_kernels.h, and defines its `Isa` in an unnamed namespace.
// So all code compiled for the target has internal linkage, and the linker can
// never pick it for a CPU that lacks the instructions.
namespace bloomline::internal {

namespace compact {
struct Chains;
}

struct Kernels {
  const char* name;
  Probes bloom;
  Probes compact;
  Probes bloom_adders;  // These answer "was it new?".
  void (*fill_lines)(const uint64_t* hashes, size_t count, uint32_t probes,
                     uint8_t* bytes, uint64_t lines) noexcept;
  void (*solve_chains)(const compact::Chains& chains) noexcept;
  uint32_t lanes;  // Chains that one call solves.
};

extern const Kernels kPortableKernels;
#if defined(__x86_64__)
extern const Kernels kAvx2Kernels;
extern const Kernels kAvx512Kernels;
#elif defined(__AARCH64EL__)
extern const Kernels kNeonKernels;
#endif

// What this CPU can run, best first, then nulls.
std::array<const Kernels*, 3> SupportedKernels();

// The best of those, or the one that BLOOMLINE_ISA names.
const Kernels& ActiveKernels();

}  // namespace bloomline::internal

#endif  // BLOOMLINE_LIB_ISA_KERNELS_H_
