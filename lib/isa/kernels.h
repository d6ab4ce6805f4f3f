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

// The adds of a Filter. The last argument is `was_new`.
struct Adders {
  Status (*key)(const View&, std::string_view, bool*) noexcept;
  Status (*hash)(const View&, uint64_t, bool*) noexcept;
  Status (*keys)(const View&, const std::string_view*, size_t, bool*) noexcept;
  Status (*hashes)(const View&, const uint64_t*, size_t, bool*) noexcept;
};

struct Kernels {
  const char* name;
  Probes bloom;
  Probes compact;
  Probes blocked_probes;  // As `bloom`, but for long batches.
  Adders blocked_adders;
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
