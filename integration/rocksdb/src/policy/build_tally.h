#ifndef BLOOMLINE_ROCKSDB_SRC_POLICY_BUILD_TALLY_H_
#define BLOOMLINE_ROCKSDB_SRC_POLICY_BUILD_TALLY_H_

#include <cstdint>
#include <map>
#include <mutex>
#include <vector>

#include "bloomline/rocksdb_report.h"

namespace bloomline::internal {

// The counters that a policy shares with its builders. Thread-safe.
class BuildTally {
 public:
  // Call before counting for `level`, so that counting never has to allocate.
  void AddLevel(int level) {
    const std::lock_guard lock(mutex_);
    levels_[level].level = level;
  }

  void CountFilter(int level, uint64_t keys, uint64_t bytes, double rate) {
    const std::lock_guard lock(mutex_);
    BuildCounters& counters = levels_.at(level);
    const double rate_sum =
        counters.expected_rate * static_cast<double>(counters.keys) +
        rate * static_cast<double>(keys);
    ++counters.filters;
    counters.keys += keys;
    counters.bytes += bytes;
    counters.expected_rate = rate_sum / static_cast<double>(counters.keys);
  }

  void CountFailure(int level) {
    const std::lock_guard lock(mutex_);
    ++levels_.at(level).failures;
  }

  std::vector<BuildCounters> Snapshot() const {
    const std::lock_guard lock(mutex_);
    std::vector<BuildCounters> snapshot;
    for (const auto& [level, counters] : levels_) {
      if (counters.filters + counters.failures > 0) {
        snapshot.push_back(counters);
      }
    }
    return snapshot;
  }

 private:
  mutable std::mutex mutex_;
  std::map<int, BuildCounters> levels_;
};

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_POLICY_BUILD_TALLY_H_
