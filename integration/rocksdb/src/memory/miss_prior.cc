#include "memory/miss_prior.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <utility>

namespace bloomline::internal {
namespace {

constexpr double kBinsPerHalving = 2;

// The last hundred or so members count, which is enough to include a few of a
// hot range.
constexpr float kKeptPerRecord = 1 - 1.0F / 128;

// A reload, and the reads that are wasted until the next pass asks for it.
constexpr double kReadsIfTooThin = 10;

// It takes about this many misses to show that a filter is too wide.
constexpr double kMissesToLearn = 4;

double MissesPerKeyOf(size_t bin) {
  return std::exp2(-static_cast<double>(bin) / kBinsPerHalving);
}

}  // namespace

void MissPrior::Record(double misses_per_key) {
  for (float& members : members_) members *= kKeptPerRecord;
  const double bin = std::round(-kBinsPerHalving * std::log2(misses_per_key));
  ++members_[static_cast<size_t>(
      std::clamp(bin, 0.0, static_cast<double>(members_.size() - 1)))];
}

void MissPrior::ChooseStart(double keys, double worth_of_a_bit, uint64_t now) {
  // A compaction's files arrive together. They keep their memory until the next
  // ones need it, so only the pauses count.
  if (const uint64_t pause = now - std::exchange(last_arrival_, now);
      pause > 0) {
    pause_ += (static_cast<double>(pause) - pause_) / 4;
  }
  double least_cost = HUGE_VAL;
  for (size_t choice = 0; choice < members_.size(); ++choice) {
    if (members_[choice] == 0) continue;
    double cost = 0;
    for (size_t truth = 0; truth < members_.size(); ++truth) {
      if (members_[truth] == 0) continue;
      const double extra_bits =
          (static_cast<double>(truth) - static_cast<double>(choice)) /
          kBinsPerHalving;
      const double lookups =
          std::max(pause_, kMissesToLearn / (keys * MissesPerKeyOf(truth)));
      cost +=
          members_[truth] *
          (extra_bits > 0 ? worth_of_a_bit * extra_bits * keys * lookups
                          : kReadsIfTooThin * std::min(-extra_bits / 2, 1.0));
    }
    if (cost < least_cost) {
      least_cost = cost;
      start_ = MissesPerKeyOf(choice);
    }
  }
}

}  // namespace bloomline::internal
