#ifndef BLOOMLINE_LIB_ISA_MAKE_KERNELS_H_
#define BLOOMLINE_LIB_ISA_MAKE_KERNELS_H_

#include "bloom/kernels.h"
#include "compact/probe_kernels.h"
#include "compact/solve_kernel.h"
#include "filter/kernels.h"
#include "isa/prelude.h"

namespace bloomline::internal {

template <typename Prober>
struct SingleProbes {
  static bool Hash(const View& view, uint64_t hash) noexcept {
    return Prober::Probe(view, hash);
  }

  BLOOMLINE_KERNEL static bool Key(const View& view,
                                   std::string_view key) noexcept {
    return IsShort(key) ? Prober::Probe(view, HashKey(key))
                        : LongKey(view, key);
  }

  BLOOMLINE_KERNEL __attribute__((noinline)) static bool LongKey(
      const View& view, std::string_view key) noexcept {
    return Prober::Probe(view, HashKey(key));
  }
};

template <typename Prober>
constexpr Probes MakeReaderProbes() {
  return {SingleProbes<Prober>::Key, SingleProbes<Prober>::Hash,
          Prober::ProbeBatch, Prober::ProbeBatch, Prober::ProbeBatch};
}

// A reader's single probes, with batches that may be far longer than RocksDB's.
template <typename Isa>
constexpr Probes MakeBlockedProbes() {
  using Single = SingleProbes<bloom::LineKernels<Isa>>;
  using Batch = filter::Calls<filter::BlockedProbe<Isa>>;
  return {Single::Key, Single::Hash, Batch::ProbeBatch, Batch::ProbeBatch};
}

template <typename Isa>
constexpr Kernels MakeKernels(const char* name) {
  return {name,
          MakeReaderProbes<bloom::LineKernels<Isa>>(),
          MakeReaderProbes<compact::ProbeKernels<Isa>>(),
          MakeBlockedProbes<Isa>(),
          filter::AddersOf<filter::BlockedAdd<Isa>>(),
          bloom::LineKernels<Isa>::Fill,
          compact::ChainSolver<Isa>::Solve,
          Isa::kLanes};
}

}  // namespace bloomline::internal

#endif  // BLOOMLINE_LIB_ISA_MAKE_KERNELS_H_
