#include "workloads/workload_run.h"

#include <fmt/core.h>

#include <stdexcept>

#include "workloads/cost_runs.h"
#include "workloads/stage_runs.h"
#include "workloads/trial.h"

namespace bloomline::bench {
namespace {

constexpr Metric kMeanRuns{"sorted_runs", "sorted runs", 1};
constexpr Metric kTimesFewer{"times_fewer", "  times fewer than the first", 1};
constexpr Metric kWorstWindow{"worst_window",
                              "  worst 20,000 Gets, over the first", 2};
constexpr Metric kReloads{"reloads", "  of which filter reloads", 5};
constexpr Metric kReloadedBytes{"reloaded_bytes", "bytes reloaded per Get", 2};
constexpr Metric kStoredBits{"stored_bits_per_key", "bits per key on disk", 2};

constexpr size_t kOverwritingPasses = 3;
constexpr size_t kLeastKeys = 1000;

Tally LoadAndMeasure(Trial& trial, const Workload& workload, size_t keys) {
  trial.Load();
  Tally tally;
  if (workload.writes == Workload::Writes::kIngested ||
      workload.writes == Workload::Writes::kSequential) {
    trial.LookUp(keys, &tally);
    return tally;
  }
  for (size_t i = 1; i < kOverwritingPasses; ++i) {
    // Only a budget learns from lookups, so the others are spared them.
    trial.Overwrite(trial.database().has_budget() ? keys : 0, nullptr);
  }
  trial.Overwrite(keys, &tally);
  return tally;
}

void RunSteady(const WorkloadRun& run, Table* table) {
  Tally first;
  run.ForEachPolicy([&](const Policy& policy) {
    const auto add = [&](const Metric& metric, double value) {
      table->Add(policy.spec, metric, value);
    };
    Trial trial(run.workload, policy, run.keys, run.options);
    const Tally tally = LoadAndMeasure(trial, run.workload, run.keys.size());
    if (first.gets == 0) first = tally;

    add(kMeanRuns, tally.Mean(tally.sorted_runs));
    add(kMeanBits, tally.Mean(tally.bits_per_key));
    add(kPeakBits, trial.peak_bits_per_key());
    const LiveDatabase::Filters filters = trial.database().MeasureFilters();
    add(kStoredBits, 8 * filters.stored_bytes / filters.keys);
    add(kWastedPerGet, tally.PerGet(tally.wasted_reads));
    add(kReloads, tally.PerGet(tally.reloads));
    if (tally.wasted_reads > 0) {
      add(kTimesFewer, first.wasted_reads / tally.wasted_reads);
    }
    add(kWorstWindow, tally.WorstWindowOver(first));
    add(kReloadedBytes, tally.PerGet(tally.reloaded_bytes));
    trial.RequireEveryKey();
  });
}

}  // namespace

Table RunWorkload(const Workload& workload, const std::vector<Policy>& policies,
                  const KeySet& keys, const DatabaseOptions& options) {
  if (keys.size() < kLeastKeys) {
    throw std::runtime_error(
        fmt::format("a workload needs at least {} keys", kLeastKeys));
  }
  std::string title =
      fmt::format("{}: {} {}", workload.summary, keys.size(), keys.Describe());
  if (options.small_cache) title += "; partitioned filters in a small cache";
  Table table(workload.name, keys.size(), title);
  const WorkloadRun run = {workload, policies, keys, options};
  switch (workload.plan) {
    case Workload::Plan::kSteady:
      RunSteady(run, &table);
      break;
    case Workload::Plan::kLife:
      RunLife(run, &table);
      break;
    case Workload::Plan::kGrowth:
      RunGrowth(run, &table);
      break;
    case Workload::Plan::kCpu:
      RunCpu(run, &table);
      break;
    case Workload::Plan::kManyFiles:
      RunManyFiles(run, &table);
      break;
  }
  return table;
}

}  // namespace bloomline::bench
