#if defined(__x86_64__)

#include "primitives/avx512.h"
// The header above must come first: see primitives/target.h.
#include "dispatch/rows.h"

namespace bloomline::internal {
namespace {
struct Isa : Avx512 {};  // Gives the kernels internal linkage.
}  // namespace

constexpr LayoutTable LayoutTable::kAvx512 = MakeLayoutTable<Isa>();

}  // namespace bloomline::internal

#endif  // defined(__x86_64__)
