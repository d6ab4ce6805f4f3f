#if defined(__AARCH64EL__)

#include "primitives/neon.h"

#include "changing/kernels.h"

namespace bloomline::internal::changing {
namespace {
struct Isa : Neon {};  // Gives the kernels internal linkage.
}  // namespace

constexpr BlockedKernels BlockedKernels::kNeon = MakeBlockedKernels<Isa>();

}  // namespace bloomline::internal::changing

#endif  // defined(__AARCH64EL__)
