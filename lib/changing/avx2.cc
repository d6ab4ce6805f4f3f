#if defined(__x86_64__)

#include "primitives/avx2.h"
// The header above must come first: see primitives/target.h.
#include "changing/kernels.h"

namespace bloomline::internal::changing {
namespace {
struct Isa : Avx2 {};  // Gives the kernels internal linkage.
}  // namespace

constexpr BlockedKernels BlockedKernels::kAvx2 = MakeBlockedKernels<Isa>();

}  // namespace bloomline::internal::changing

#endif  // defined(__x86_64__)
