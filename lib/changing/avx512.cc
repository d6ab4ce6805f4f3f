#if defined(__x86_64__)

#include "primitives/avx512.h"
// The header above must come first: see primitives/target.h.
#include "changing/kernels.h"

namespace bloomline::internal::changing {
namespace {
struct Isa : Avx512 {};  // Gives the kernels internal linkage.
}  // namespace

constexpr BlockedKernels BlockedKernels::kAvx512 = MakeBlockedKernels<Isa>();

}  // namespace bloomline::internal::changing

#endif  // defined(__x86_64__)
