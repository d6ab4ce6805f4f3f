#include "workloads/cost_runs.h"

#include <malloc.h>
#include <rocksdb/perf_context.h>
#include <rocksdb/perf_level.h>

#include <algorithm>
#include <ctime>
#include <memory>

#include "engine/lookups.h"
#include "support/stopwatch.h"
#include "workloads/trial.h"

namespace bloomline::bench {
namespace {

constexpr Metric kGetCpu{"get_cpu_ns", "Get, CPU ns", 0};
constexpr Metric kGetCpuRatio{"get_cpu_ratio", "  over the first", 3};
constexpr Metric kMultiGetCpu{"multiget_cpu_ns", "MultiGet, CPU ns per key", 0};
constexpr Metric kMultiGetCpuRatio{"multiget_cpu_ratio", "  over the first", 3};

constexpr Metric kHitCpu{"hit_cpu_ns", "Get that finds its key, CPU ns", 0};
constexpr Metric kHitCpuRatio{"hit_cpu_ratio", "  over the first", 3};

constexpr Metric kFiles{"files", "files", 0};
constexpr Metric kOpenTime{"open_ms", "open, ms", 0};
constexpr Metric kLongestGet{"longest_get_ms", "longest Get, ms", 2};
constexpr Metric kFilterGet{"filter_get_us", "Get that reads a filter, us", 0};
constexpr Metric kFirstFlush{"first_flush_ms", "first flush, ms", 2};
constexpr Metric kLongestFlush{"longest_flush_ms", "longest of 20 flushes, ms",
                               2};
constexpr Metric kHeap{"heap_kib", "heap beyond the first's, KiB", 0};
constexpr Metric kBudgetKib{"budget_kib", "  the budget, KiB", 0};

template <typename Work>
double CpuNanoseconds(const Work& work) {
  const std::clock_t start = std::clock();
  work();
  return 1e9 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

template <typename Work>
double Milliseconds(const Work& work) {
  const Stopwatch stopwatch;
  work();
  return stopwatch.nanoseconds() / 1e6;
}

// Of all threads, as the allocator counts it.
double HeapKib() {
  const struct mallinfo2 heap = mallinfo2();
  return static_cast<double>(heap.uordblks + heap.hblkhd) / 1024;
}

// In a tight loop of Gets the longest pause is one that the policy causes, or
// the machine: compare it with the peer's. Adds to `*filter_gets` the time of
// each that has read one filter block.
double LongestGet(Trial& trial, size_t gets, std::vector<double>* filter_gets) {
  rocksdb::SetPerfLevel(rocksdb::kEnableCount);
  double longest = 0;
  for (size_t i = 0; i < gets; ++i) {
    const std::string_view key = trial.NextAbsentKey();
    const uint64_t& filters =
        rocksdb::get_perf_context()->filter_block_read_count;
    const uint64_t earlier_filters = filters;
    const double time =
        Milliseconds([&] { trial.database().Get(key, /*is_present=*/false); });
    longest = std::max(longest, time);
    if (filters == earlier_filters + 1) filter_gets->push_back(time);
  }
  return longest;
}

}  // namespace

void RunCpu(const WorkloadRun& run, Table* table) {
  std::vector<std::unique_ptr<Trial>> trials;
  run.ForEachPolicy([&](const Policy& policy) {
    Trial& trial = *trials.emplace_back(
        std::make_unique<Trial>(run.workload, policy, run.keys, run.options));
    trial.Load();
    trial.Overwrite(run.keys.size(), nullptr);
    trial.RequireEveryKey();  // Which also fills the block cache.
    Tally tally;
    trial.LookUp(run.keys.size(), &tally);
    table->Add(policy.spec, kWastedPerGet, tally.PerGet(tally.wasted_reads));
  });

  // The policies take turns, so that the machine's drift hits all alike.
  Random random(run.options.seed);
  const size_t count = run.options.lookups;
  for (size_t round = 0; round < run.options.rounds; ++round) {
    const Lookups lookups = MakeLookups(run.keys, count, /*misses=*/1,
                                        Popularity::kUniform, random);
    const Lookups hits = MakeLookups(run.keys, count, /*misses=*/0,
                                     Popularity::kUniform, random);
    const auto measure = [&](const Metric& time, const Metric& ratio,
                             const auto& look_up) {
      double first = 0;
      for (size_t i = 0; i < trials.size(); ++i) {
        const double nanoseconds =
            CpuNanoseconds([&] { look_up(trials[i]->database().db()); }) /
            static_cast<double>(count);
        if (i == 0) first = nanoseconds;
        table->Add(run.policies[i].spec, time, nanoseconds);
        table->Add(run.policies[i].spec, ratio, nanoseconds / first);
      }
    };
    const auto gets = [](const Lookups& asked, bool are_present) {
      return [&asked, are_present](rocksdb::DB& db) {
        for (size_t i = 0; i < asked.present.size(); ++i) {
          rocksdb::PinnableSlice value;
          RequireAnswer(
              db.Get({}, db.DefaultColumnFamily(), asked.keys[i], &value),
              are_present);
        }
      };
    };
    measure(kGetCpu, kGetCpuRatio, gets(lookups, /*are_present=*/false));
    measure(kMultiGetCpu, kMultiGetCpuRatio,
            [&](rocksdb::DB& db) { TimeMultiGets(db, lookups); });
    measure(kHitCpu, kHitCpuRatio, gets(hits, /*are_present=*/true));
  }
}

void RunManyFiles(const WorkloadRun& run, Table* table) {
  double first_heap = 0;
  run.ForEachPolicy([&](const Policy& policy) {
    const auto add = [&](const Metric& metric, double value) {
      table->Add(policy.spec, metric, value);
    };
    Trial trial(run.workload, policy, run.keys, run.options);
    LiveDatabase& database = trial.database();
    add(kFiles, static_cast<double>(database.IngestAdjacentFiles()));
    database.Close();

    const double closed_heap = HeapKib();
    add(kOpenTime, Milliseconds([&] { database.Open(); }));
    double longest_get = 0;
    std::vector<double> flushes;
    std::vector<double> filter_gets;
    for (uint32_t flush = 0; flush < 20; ++flush) {
      flushes.push_back(Milliseconds([&] { database.Flush({flush}); }));
      trial.hot_range_start = 0.04 * flush;
      database.EmptyBlockCache();
      longest_get = std::max(
          longest_get, LongestGet(trial, run.options.lookups, &filter_gets));
    }
    add(kLongestGet, longest_get);
    // The table takes their median.
    for (const double time : filter_gets) add(kFilterGet, 1000 * time);
    add(kFirstFlush, flushes.front());
    add(kLongestFlush, *std::max_element(flushes.begin(), flushes.end()));

    database.EmptyBlockCache();
    const double heap = HeapKib() - closed_heap;
    if (&policy == &run.policies.front()) first_heap = heap;
    add(kHeap, heap - first_heap);
    if (database.has_budget()) {
      add(kBudgetKib, database.MeasureFilters().limit / 1024);
    }
    trial.RequireEveryKey();
  });
}

}  // namespace bloomline::bench
