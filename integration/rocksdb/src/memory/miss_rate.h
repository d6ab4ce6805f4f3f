#ifndef BLOOMLINE_ROCKSDB_SRC_MEMORY_MISS_RATE_H_
#define BLOOMLINE_ROCKSDB_SRC_MEMORY_MISS_RATE_H_

#include <algorithm>
#include <cmath>

namespace bloomline::internal {

// Estimates how many misses a filter takes per lookup of the whole budget.
//
// It adds up "absent" answers and exposure. Exposure is the number of lookups
// times the share of misses that the filter answers with "absent", so a thin
// filter learns more slowly than a wide one, but without bias.
class MissRate {
 public:
  // `expected` is the estimate until there is evidence. It weighs as much as
  // two misses, and is dropped after a few, as it may be far off.
  double Estimate(double expected) const {
    if (absent_ >= kEnoughAbsent / 2) return absent_ / exposure_;
    return (absent_ + 2.0) / (exposure_ + 2 / expected);
  }

  double Observed() const { return absent_ / (exposure_ + 1.0); }

  bool is_known(double enough_exposure) const {
    return absent_ >= kEnoughAbsent || exposure_ >= enough_exposure;
  }

  // Keeps at most `most_exposure` of the past.
  void Add(double absent, double exposure, double expected,
           double most_exposure) {
    run_absent_ += static_cast<float>(absent);
    run_exposure_ += static_cast<float>(exposure);
    const double forecast = Estimate(expected) * run_exposure_;
    // Far more misses than chance explains mean that the workload has moved, so
    // the past would only delay the response.
    const bool has_moved =
        run_absent_ > 3 * (forecast + std::sqrt(forecast) + 1);
    if (has_moved) {
      absent_ = run_absent_;
      exposure_ = run_exposure_;
    } else {
      const double kept = std::min({1.0, kMostAbsent / (absent_ + 1.0),
                                    most_exposure / (exposure_ + 1.0)});
      absent_ = static_cast<float>(kept * absent_ + absent);
      exposure_ = static_cast<float>(kept * exposure_ + exposure);
    }
    if (has_moved || run_absent_ <= 2 * forecast)
      run_absent_ = run_exposure_ = 0;
  }

 private:
  // This many give the rate to 9%, which is an eighth of a bit per key. A
  // longer memory would only make the estimate slow to fall.
  static constexpr double kMostAbsent = 128;
  // This many give it to a quarter.
  static constexpr double kEnoughAbsent = 16;

  float absent_ = 0;
  float exposure_ = 0;
  // Since the misses were last near their estimate. A thin filter sees so few
  // that it takes many calls of Add() to show a change.
  float run_absent_ = 0;
  float run_exposure_ = 0;
};

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_MEMORY_MISS_RATE_H_
