#include "primitives/portable.h"

#include "changing/kernels.h"

namespace bloomline::internal::changing {
namespace {
struct Isa : Portable {};  // Gives the kernels internal linkage.
}  // namespace

constexpr BlockedKernels BlockedKernels::kPortable = MakeBlockedKernels<Isa>();

}  // namespace bloomline::internal::changing
