#if defined(__x86_64__)

#include "primitives/avx2.h"
// The header above must come first: see primitives/target.h.
#include "dispatch/rows.h"

namespace bloomline::internal {
namespace {
struct Isa : Avx2 {};  // Gives the kernels internal linkage.
}  // namespace

constexpr LayoutTable LayoutTable::kAvx2 = MakeLayoutTable<Isa>();

}  // namespace bloomline::internal

#endif  // defined(__x86_64__)
