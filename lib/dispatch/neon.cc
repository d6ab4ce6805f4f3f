#if defined(__AARCH64EL__)

#include "primitives/neon.h"

#include "dispatch/rows.h"

namespace bloomline::internal {
namespace {
struct Isa : Neon {};  // Gives the kernels internal linkage.
}  // namespace

constexpr LayoutTable LayoutTable::kNeon = MakeLayoutTable<Isa>();

}  // namespace bloomline::internal

#endif  // defined(__AARCH64EL__)
