#ifndef BLOOMLINE_BENCH_WORKLOADS_COST_RUNS_H_
#define BLOOMLINE_BENCH_WORKLOADS_COST_RUNS_H_

// Workloads that measure what a policy costs, rather than what it saves.

#include "support/report.h"
#include "workloads/live_database.h"

namespace bloomline::bench {

// The CPU time of the whole process for each Get and MultiGet key that misses.
void RunCpu(const WorkloadRun& run, Table* table);

// With very many files: the time to open, the longest pauses, and the heap.
void RunManyFiles(const WorkloadRun& run, Table* table);

}  // namespace bloomline::bench

#endif  // BLOOMLINE_BENCH_WORKLOADS_COST_RUNS_H_
