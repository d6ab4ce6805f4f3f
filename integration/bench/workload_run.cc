#include "workload_run.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <stdexcept>

#include "cost_runs.h"
#include "progress.h"
#include "stage_runs.h"
#include "stopwatch.h"
#include "trial.h"

namespace bloomline::bench {
namespace {

constexpr Metric kMeanRuns{"sorted_runs", "sorted runs", 1};
constexpr Metric kTimesFewer{"times_fewer", "  times fewer than the first", 1};
constexpr Metric kWorstWindow{"worst_window",
                              "  worst 20,000 Gets, over the first", 2};
constexpr Metric kReloads{"reloads", "  of which filter reloads", 5};
constexpr Metric kReloadedBytes{"reloaded_bytes", "bytes reloaded per Get", 2};
constexpr Metric kStoredBits{"stored_bits_per_key", "bits per key on disk", 2};
constexpr Metric kMeanGet{"get_mean_us", "Get, mean us", 2};
constexpr Metric kGetP99{"get_p99_us", "  p99, us", 1};
constexpr Metric kGetP999{"get_p999_us", "  p99.9, us", 1};

constexpr size_t kOverwritingPasses = 3;
constexpr size_t kLeastKeys = 1000;

// Sorted, in microseconds.
std::vector<double> TimeSlowGets(Trial& trial, size_t count, double delay) {
  trial.database().files().SetDelay(delay);
  std::vector<double> times(count);
  for (double& time : times) {
    ThrowIfInterrupted();
    const Trial::Lookup lookup = trial.NextLookup();
    const Stopwatch stopwatch;
    trial.database().Get(lookup.index, lookup.key, lookup.is_present);
    time = stopwatch.nanoseconds() / 1e3;
  }
  trial.database().files().SetDelay(0);
  std::sort(times.begin(), times.end());
  return times;
}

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
    const DatabaseOptions& options = run.options;
    for (size_t round = 0; options.read_delay > 0 && round < options.rounds;
         ++round) {
      const std::vector<double> times =
          TimeSlowGets(trial, options.lookups, options.read_delay);
      add(kMeanGet, std::accumulate(times.begin(), times.end(), 0.0) /
                        static_cast<double>(times.size()));
      add(kGetP99, times[times.size() * 99 / 100]);
      add(kGetP999, times[times.size() * 999 / 1000]);
    }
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
  if (options.read_delay > 0) {
    title += fmt::format("; timed with a fixed delay of {:g} us for each read",
                         options.read_delay);
  }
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
