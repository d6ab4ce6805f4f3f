#include "primitives/portable.h"

#include "dispatch/rows.h"

namespace bloomline::internal {
namespace {
struct Isa : Portable {};  // Gives the kernels internal linkage.
}  // namespace

constexpr LayoutTable LayoutTable::kPortable = MakeLayoutTable<Isa>();

}  // namespace bloomline::internal
