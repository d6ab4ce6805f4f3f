#include "workloads/stage_runs.h"

#include <iterator>
#include <stdexcept>

#include "workloads/trial.h"

namespace bloomline::bench {
namespace {

constexpr size_t kGetsPerStage = 80'000;

struct Stage {
  Metric wasted_reads;
  Metric worst_window;
  Metric reloaded_bytes;
  void (*run)(Trial& trial, size_t keys, Tally* tally);
};

#define BLOOMLINE_STAGE_METRICS(id, label)                         \
  {id "_wasted_reads", label, 5},                                  \
      {id "_worst_window", "  worst 20,000, over the first", 2}, { \
    id "_reloaded_bytes", "  bytes reloaded per Get", 2            \
  }

constexpr Stage kStages[] = {
    {BLOOMLINE_STAGE_METRICS("loaded", "sorted load; 80,000 skewed Gets"),
     [](Trial& trial, size_t /*keys*/, Tally* tally) {
       trial.Load();
       trial.LookUp(kGetsPerStage, tally);
     }},
    {BLOOMLINE_STAGE_METRICS("settled", "the next 80,000"),
     [](Trial& trial, size_t /*keys*/, Tally* tally) {
       trial.LookUp(kGetsPerStage, tally);
     }},
    {BLOOMLINE_STAGE_METRICS("uniform", "one overwrite a Get, uniform"),
     [](Trial& trial, size_t keys, Tally* tally) {
       trial.gets = Workload::Gets::kUniformMisses;
       trial.Overwrite(keys, tally);
     }},
    {BLOOMLINE_STAGE_METRICS("skewed", "the same, skewed"),
     [](Trial& trial, size_t keys, Tally* tally) {
       trial.gets = Workload::Gets::kSkewedMisses;
       trial.Overwrite(keys, tally);
     }},
    {BLOOMLINE_STAGE_METRICS("writing", "ten overwrites a Get, skewed"),
     [](Trial& trial, size_t keys, Tally* tally) {
       trial.Overwrite(keys / 10, tally);
       trial.Overwrite(keys / 10, tally);
     }},
    {BLOOMLINE_STAGE_METRICS("moved", "writes stop; the hot range moves"),
     [](Trial& trial, size_t /*keys*/, Tally* tally) {
       trial.hot_range_start = 0.7;
       trial.LookUp(kGetsPerStage, tally);
     }},
    {BLOOMLINE_STAGE_METRICS("swinging", "it swings every 2,000 Gets"),
     [](Trial& trial, size_t /*keys*/, Tally* tally) {
       constexpr size_t kGetsPerSwing = 2000;
       for (size_t swing = 0; swing < kGetsPerStage / kGetsPerSwing; ++swing) {
         trial.hot_range_start = swing % 2 == 0 ? 0.55 : 0.85;
         trial.LookUp(kGetsPerSwing, tally);
       }
     }},
    {BLOOMLINE_STAGE_METRICS("read_only", "reopened read-only; a new range"),
     [](Trial& trial, size_t /*keys*/, Tally* tally) {
       trial.database().ReopenReadOnly();
       trial.hot_range_start = 0.1;
       trial.LookUp(kGetsPerStage, tally);
     }}};

#undef BLOOMLINE_STAGE_METRICS

constexpr Metric kTenths[] = {
    {"tenth_1", "wasted reads per Get, first tenth", 5},
    {"tenth_2", "  2", 5},
    {"tenth_3", "  3", 5},
    {"tenth_4", "  4", 5},
    {"tenth_5", "  5", 5},
    {"tenth_6", "  6", 5},
    {"tenth_7", "  7", 5},
    {"tenth_8", "  8", 5},
    {"tenth_9", "  9", 5},
    {"tenth_10", "  10", 5}};
constexpr Metric kPeakKib{"peak_filter_kib", "the most filter memory, KiB", 0};

}  // namespace

void RunLife(const WorkloadRun& run, Table* table) {
  std::vector<Tally> first;
  run.ForEachPolicy([&](const Policy& policy) {
    Trial trial(run.workload, policy, run.keys, run.options);
    for (size_t i = 0; i < std::size(kStages); ++i) {
      const Stage& stage = kStages[i];
      Tally tally;
      stage.run(trial, run.keys.size(), &tally);
      if (first.size() == i) first.push_back(tally);
      table->Add(policy.spec, stage.wasted_reads,
                 tally.PerGet(tally.wasted_reads));
      table->Add(policy.spec, stage.worst_window,
                 tally.WorstWindowOver(first[i]));
      table->Add(policy.spec, stage.reloaded_bytes,
                 tally.PerGet(tally.reloaded_bytes));
    }
    table->Add(policy.spec, {kPeakBits.id, "the most bits per key", 2},
               trial.peak_bits_per_key());
    trial.RequireEveryKey();
  });
}

void RunGrowth(const WorkloadRun& run, Table* table) {
  run.ForEachPolicy([&](const Policy& policy) {
    Trial trial(run.workload, policy, run.keys, run.options);
    const size_t flushes = trial.Flushes();
    if (flushes < std::size(kTenths)) {
      throw std::runtime_error("growth needs at least 40000 keys");
    }
    double peak_bytes = 0;
    for (size_t tenth = 0; tenth < std::size(kTenths); ++tenth) {
      Tally tally;
      trial.Load(flushes * tenth / 10, flushes * (tenth + 1) / 10,
                 run.keys.size() / flushes, &tally);
      table->Add(policy.spec, kTenths[tenth], tally.PerGet(tally.wasted_reads));
      peak_bytes =
          std::max(peak_bytes, trial.database().MeasureFilters().bytes);
    }
    table->Add(policy.spec, kPeakKib, peak_bytes / 1024);
    trial.RequireEveryKey();
  });
}

}  // namespace bloomline::bench
