#ifndef BLOOMLINE_BENCH_WORKLOADS_TRIAL_H_
#define BLOOMLINE_BENCH_WORKLOADS_TRIAL_H_

#include <string>
#include <string_view>
#include <vector>

#include "support/random.h"
#include "support/report.h"
#include "workloads/live_database.h"

namespace bloomline::bench {

inline constexpr Metric kMeanBits{"bits_per_key", "filter bits per key", 2};
inline constexpr Metric kPeakBits{"peak_bits_per_key", "  the most at any time",
                                  2};
inline constexpr Metric kWastedPerGet{"wasted_reads",
                                      "wasted block reads per Get", 5};

// What a series of Gets has cost. A reload of a filter is a wasted read.
struct Tally {
  static constexpr size_t kGetsPerWindow = 20'000;

  double PerGet(double count) const { return count / gets; }
  double Mean(double sum) const { return sum / steps; }

  // The highest ratio of our wasted reads to those of `peer`, in any window.
  double WorstWindowOver(const Tally& peer) const;

  double gets = 0;
  double wasted_reads = 0;
  double reloads = 0;
  double reloaded_bytes = 0;
  std::vector<double> windows;  // The wasted reads in each.

  // Sums over the pauses between flushes.
  double steps = 0;
  double sorted_runs = 0;
  double bits_per_key = 0;
};

// A database under one policy, with the writes and Gets that a Workload is made
// of. A "pass" writes as many keys as there are.
class Trial {
 public:
  Trial(const Workload& workload, const Policy& policy, const KeySet& keys,
        const DatabaseOptions& options);

  // The flushes of a pass.
  size_t Flushes() const;

  // Writes each key once, with `gets_per_flush` Gets after each flush. Only the
  // flushes from `first` up to `end`, if those are given.
  void Load(size_t first = 0, size_t end = SIZE_MAX, size_t gets_per_flush = 0,
            Tally* tally = nullptr);

  // Overwrites a pass of keys at random, with `gets` Gets spread between the
  // flushes.
  void Overwrite(size_t gets, Tally* tally);

  void LookUp(size_t count, Tally* tally);
  std::string_view NextAbsentKey();  // Valid until the next call.
  void RequireEveryKey();

  LiveDatabase& database() { return database_; }
  double peak_bits_per_key() const { return peak_bits_per_key_; }

  Workload::Gets gets;
  double hot_range_start = 0.4;

 private:
  bool HasOverlappingFiles() const;
  double BitsPerKey();

  const Workload& workload_;
  const KeySet& keys_;
  LiveDatabase database_;
  const uint64_t seed_;
  Random writes_;
  Random lookups_;
  double peak_bits_per_key_ = 0;
  std::string absent_;
};

}  // namespace bloomline::bench

#endif  // BLOOMLINE_BENCH_WORKLOADS_TRIAL_H_
