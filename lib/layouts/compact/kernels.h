#ifndef BLOOMLINE_LIB_LAYOUTS_COMPACT_KERNELS_H_
#define BLOOMLINE_LIB_LAYOUTS_COMPACT_KERNELS_H_

#include "layouts/compact/layout.h"
#include "layouts/compact/lookup_kernels.h"
#include "layouts/compact/solve_kernel.h"

namespace bloomline::internal::compact {

template <typename Isa>
inline constexpr CompactLayout kLayout(LookupsOf<LookupKernels<Isa>>(),
                                       Solver{SolveChains<Isa>, Isa::kLanes});

}  // namespace bloomline::internal::compact

#endif  // BLOOMLINE_LIB_LAYOUTS_COMPACT_KERNELS_H_
