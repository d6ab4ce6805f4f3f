#include "workload_run.h"

#include <fmt/core.h>
#include <rocksdb/statistics.h>

#include <algorithm>
#include <numeric>
#include <stdexcept>

#include "engine.h"
#include "live_database.h"
#include "progress.h"
#include "random.h"
#include "stopwatch.h"

namespace bloomline::bench {
namespace {

constexpr Metric kMeanRuns{"sorted_runs", "sorted runs", 1};
constexpr Metric kPeakBits{"peak_bits_per_key", "  the most at any time", 2};
constexpr Metric kTimesFewer{"times_fewer", "  times fewer than the first", 1};
constexpr Metric kWastedAfterMove{"wasted_reads_after_move",
                                  "  after the hot range moves", 5};
constexpr Metric kWastedAfterRewrite{"wasted_reads_after_rewrite",
                                     "  after the rewrite", 5};
constexpr Metric kRewritten{"rewritten_percent", "data rewritten, %", 1};
constexpr Metric kMeanGet{"get_mean_us", "Get, mean us", 2};
constexpr Metric kGetP99{"get_p99_us", "  p99, us", 1};
constexpr Metric kGetP999{"get_p999_us", "  p99.9, us", 1};

constexpr size_t kOverwritingPasses = 3;
constexpr size_t kLeastKeys = 1000;

// The database's life under one policy. A "pass" has as many writes, or Gets,
// as there are keys.
class Trial {
 public:
  Trial(const Workload& workload, const Policy& policy, const KeySet& keys,
        const DatabaseOptions& options)
      : workload_(workload),
        keys_(keys),
        database_(workload, policy, keys, options),
        writes_(options.seed),
        gets_(options.seed) {}

  struct Means {
    double runs = 0;
    double bits_per_key = 0;
    double wasted_reads = 0;
  };

  void Load() {
    std::vector<std::vector<uint32_t>> files(Flushes());
    for (size_t i = 0; i < keys_.size(); ++i) {
      const size_t file = workload_.writes == Workload::Writes::kSequential
                              ? i * files.size() / keys_.size()
                          : HasOverlappingFiles() ? i % files.size()
                                                  : writes_.Below(files.size());
      files[file].push_back(i);
    }
    for (const std::vector<uint32_t>& file : files) {
      database_.Write(file);
      BitsPerKey();
    }
  }

  Means Pass(bool overwrites, bool looks_up = true) {
    gets_ = Random(writes_.Next());
    const size_t steps = Flushes();
    const double share = 1.0 / static_cast<double>(steps);
    Means means;
    for (size_t step = 0; step < steps; ++step) {
      if (overwrites) database_.Write(Overwrites(step));
      means.runs += share * static_cast<double>(database_.SortedRuns());
      means.bits_per_key += share * BitsPerKey();
      if (looks_up)
        means.wasted_reads += share * CountWaste(keys_.size() / steps);
    }
    return means;
  }

  void MoveHotRange() { hot_range_start_ = 0.7; }

  // Sorted, in microseconds.
  std::vector<double> TimeGets(size_t count, double read_delay) {
    database_.reads().SetDelay(read_delay);
    std::vector<double> times(count);
    for (double& time : times) {
      ThrowIfInterrupted();
      const Lookup lookup = NextLookup();
      const Stopwatch stopwatch;
      database_.Get(lookup.index, lookup.key, lookup.is_present);
      time = stopwatch.nanoseconds() / 1e3;
    }
    database_.reads().SetDelay(0);
    std::sort(times.begin(), times.end());
    return times;
  }

  void RequireEveryKey() {
    for (size_t i = 0; i < keys_.size(); ++i) {
      database_.Get(i, keys_.keys()[i], /*is_present=*/true);
    }
  }

  LiveDatabase& database() { return database_; }
  double peak_bits_per_key() const { return peak_bits_per_key_; }

 private:
  struct Lookup {
    size_t index;
    std::string_view key;
    bool is_present;
  };

  bool HasOverlappingFiles() const {
    return workload_.writes == Workload::Writes::kFifo ||
           workload_.writes == Workload::Writes::kIngested;
  }

  size_t Flushes() const {
    return HasOverlappingFiles() ? LiveDatabase::kOverlappingFiles
                                 : LiveDatabase::FlushesPerPass(keys_.size());
  }

  // Under FIFO, a flush has the keys of the file that it pushes out.
  std::vector<uint32_t> Overwrites(size_t step) {
    std::vector<uint32_t> indexes;
    for (size_t i = step; i < keys_.size(); i += Flushes()) {
      indexes.push_back(HasOverlappingFiles() ? i
                                              : writes_.Below(keys_.size()));
    }
    return indexes;
  }

  double BitsPerKey() {
    const LiveDatabase::Filters filters = database_.MeasureFilters();
    const double bits = 8 * filters.bytes / std::max(filters.keys, 1.0);
    peak_bits_per_key_ = std::max(peak_bits_per_key_, bits);
    return bits;
  }

  Lookup NextLookup() {
    double place = gets_.Fraction();
    bool is_present = workload_.gets == Workload::Gets::kHits;
    if (workload_.gets == Workload::Gets::kSkewedMisses) {
      if (gets_.Fraction() < 0.95) {
        place = hot_range_start_ + 0.05 * place;
      } else {
        place *= 0.95;
        if (place >= hot_range_start_) place += 0.05;
      }
    } else if (workload_.gets == Workload::Gets::kByFamily) {
      is_present = gets_.Below(2) == 0;
      place = is_present ? 0.1 + 0.3 * place : 0.1 * place;
    }
    const size_t index =
        std::min(static_cast<size_t>(place * static_cast<double>(keys_.size())),
                 keys_.size() - 1);
    if (is_present) return {index, keys_.keys()[index], true};
    keys_.Absent(index, gets_.Below(1'000'000), &absent_);
    return {index, absent_, false};
  }

  // A hit needs one data block, and a miss none.
  double CountWaste(size_t gets) {
    ThrowIfInterrupted();
    rocksdb::Statistics& statistics = database_.statistics();
    uint64_t needed = DataBlocksTouched(statistics);
    statistics.set_stats_level(rocksdb::kExceptHistogramOrTimers);
    for (size_t i = 0; i < gets; ++i) {
      const Lookup lookup = NextLookup();
      database_.Get(lookup.index, lookup.key, lookup.is_present);
      needed += lookup.is_present;
    }
    statistics.set_stats_level(rocksdb::kDisableAll);
    return static_cast<double>(DataBlocksTouched(statistics) - needed) /
           static_cast<double>(gets);
  }

  const Workload& workload_;
  const KeySet& keys_;
  LiveDatabase database_;
  Random writes_;
  Random gets_;
  double hot_range_start_ = 0.4;
  double peak_bits_per_key_ = 0;
  std::string absent_;
};

void RunTrial(const Workload& workload, const Policy& policy,
              const KeySet& keys, const DatabaseOptions& options,
              Table* table) {
  const auto add = [&](const Metric& metric, double value) {
    table->Add(policy.spec, metric, value);
  };
  Trial trial(workload, policy, keys, options);
  trial.Load();
  const bool overwrites = workload.writes != Workload::Writes::kIngested &&
                          workload.writes != Workload::Writes::kSequential;
  for (size_t i = 1; overwrites && i < kOverwritingPasses; ++i) {
    // Only a budget learns from lookups, so the others are spared them.
    trial.Pass(overwrites, /*looks_up=*/trial.database().has_budget());
  }
  const Trial::Means steady = trial.Pass(overwrites);

  Trial::Means moved;
  Trial::Means rewritten;
  double rewritten_share = 0;
  if (workload.hot_range_moves) {
    trial.MoveHotRange();
    moved = trial.Pass(/*overwrites=*/false);
    rewritten_share = trial.database().RewriteWorst();
    rewritten = trial.Pass(/*overwrites=*/false);
  }

  add(kMeanRuns, steady.runs);
  add(kMeanBits, steady.bits_per_key);
  add(kPeakBits, trial.peak_bits_per_key());
  add(kWastedPerGet, steady.wasted_reads);
  if (steady.wasted_reads > 0) {
    const Samples* first = table->Find(table->subjects()[0], kWastedPerGet);
    add(kTimesFewer, first->median() / steady.wasted_reads);
  }
  if (workload.hot_range_moves) {
    add(kWastedAfterMove, moved.wasted_reads);
    add(kWastedAfterRewrite, rewritten.wasted_reads);
    add(kRewritten, 100 * rewritten_share);
  }
  for (size_t round = 0; options.read_delay > 0 && round < options.rounds;
       ++round) {
    const std::vector<double> times =
        trial.TimeGets(options.lookups, options.read_delay);
    add(kMeanGet, std::accumulate(times.begin(), times.end(), 0.0) /
                      static_cast<double>(times.size()));
    add(kGetP99, times[times.size() * 99 / 100]);
    add(kGetP999, times[times.size() * 999 / 1000]);
  }
  trial.RequireEveryKey();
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
  for (const Policy& policy : policies) {
    ShowProgress(fmt::format("{}: running {}", workload.summary, policy.spec));
    Under(policy, [&] { RunTrial(workload, policy, keys, options, &table); });
  }
  return table;
}

}  // namespace bloomline::bench
