#ifndef BLOOMLINE_BENCH_WORKLOADS_WORKLOADS_H_
#define BLOOMLINE_BENCH_WORKLOADS_WORKLOADS_H_

namespace bloomline::bench {

// How the keys are written, and which are looked up.
struct Workload {
  enum class Writes {
    kLeveled,    // At random, then overwritten three times over.
    kUniversal,  // The same, under universal compaction.
    kFifo,       // The same, in 20 overlapping files.
    kIngested,   // Once, as 20 overlapping files that are never compacted.
    kSequential  // Once, in key order.
  };
  enum class Gets {
    kUniformMisses,
    kSkewedMisses,  // 95% of them in 5% of the key range.
  };
  enum class Plan {
    kSteady,  // One figure, once the database has settled.
    kLife,    // These four are described in stage_runs.h and cost_runs.h.
    kGrowth,
    kCpu,
    kManyFiles
  };

  const char* name;
  const char* summary;
  Writes writes;
  Gets gets;
  Plan plan = Plan::kSteady;
};

inline constexpr Workload kWorkloads[] = {
    {"uniform", "Uniform misses", Workload::Writes::kLeveled,
     Workload::Gets::kUniformMisses},
    {"skewed", "Skewed misses", Workload::Writes::kLeveled,
     Workload::Gets::kSkewedMisses},
    {"universal", "Skewed misses, universal compaction",
     Workload::Writes::kUniversal, Workload::Gets::kSkewedMisses},
    {"fifo", "FIFO with 20 files", Workload::Writes::kFifo,
     Workload::Gets::kUniformMisses},
    {"ingested", "20 ingested files", Workload::Writes::kIngested,
     Workload::Gets::kUniformMisses},
    {"sequential", "Sequential load", Workload::Writes::kSequential,
     Workload::Gets::kUniformMisses},
    {"life", "Wasted reads per Get through a store's life",
     Workload::Writes::kSequential, Workload::Gets::kSkewedMisses,
     Workload::Plan::kLife},
    {"growth", "A store that grows", Workload::Writes::kLeveled,
     Workload::Gets::kUniformMisses, Workload::Plan::kGrowth},
    {"fifo-growth", "A store that grows, under FIFO", Workload::Writes::kFifo,
     Workload::Gets::kUniformMisses, Workload::Plan::kGrowth},
    {"cpu", "The CPU time of a miss", Workload::Writes::kLeveled,
     Workload::Gets::kUniformMisses, Workload::Plan::kCpu},
    {"files", "Many files", Workload::Writes::kIngested,
     Workload::Gets::kSkewedMisses, Workload::Plan::kManyFiles}};

}  // namespace bloomline::bench

#endif  // BLOOMLINE_BENCH_WORKLOADS_WORKLOADS_H_
