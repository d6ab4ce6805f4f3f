#ifndef BLOOMLINE_LIB_ISA_MAKE_KERNELS_H_
#define BLOOMLINE_LIB_ISA_MAKE_KERNELS_H_

#include "bloom/kernels.h"
#include "compact/probe_kernels.h"
#include "compact/solve_kernel.h"
#include "isa/prelude.h"

namespace bloomline::internal {

template <typename Prober>
constexpr Probes MakeProbes() {
  return {Prober::template Probe<std::string_view>,
          Prober::template Probe<uint64_t>,
          Prober::template ProbeBatch<std::string_view>,
          Prober::template ProbeBatch<uint64_t>};
}

template <typename Isa>
constexpr Kernels MakeKernels(const char* name) {
  return {name,
          MakeProbes<bloom::LineKernels<Isa>>(),
          MakeProbes<compact::ProbeKernels<Isa>>(),
          bloom::LineKernels<Isa>::Fill,
          compact::ChainSolver<Isa>::Solve,
          Isa::kLanes};
}

}  // namespace bloomline::internal

#endif  // BLOOMLINE_LIB_ISA_MAKE_KERNELS_H_
