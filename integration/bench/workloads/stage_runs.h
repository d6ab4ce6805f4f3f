#ifndef BLOOMLINE_BENCH_WORKLOADS_STAGE_RUNS_H_
#define BLOOMLINE_BENCH_WORKLOADS_STAGE_RUNS_H_

// Workloads that count wasted reads at each stage of a changing store.

#include "support/report.h"
#include "workloads/live_database.h"

namespace bloomline::bench {

// From a sorted load to a read-only copy.
void RunLife(const WorkloadRun& run, Table* table);

// From empty to full, in tenths.
void RunGrowth(const WorkloadRun& run, Table* table);

}  // namespace bloomline::bench

#endif  // BLOOMLINE_BENCH_WORKLOADS_STAGE_RUNS_H_
