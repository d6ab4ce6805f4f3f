#include "memory/cache_share.h"

#include <algorithm>

namespace bloomline::internal {
namespace {

// Searching a cached block takes about this share of the time of a read from a
// fast disk. So filters are kept even where all the data is cached.
constexpr double kReadsPerCachedBlock = 0.02;

// A smaller saving could be noise, and to follow it would cost reloads.
constexpr double kLeastSaving = 0.003;

constexpr int kSizesToTry = 64;

}  // namespace

std::optional<double> NextFilterBytes(const WasteCurve& waste,
                                      const BlockDemand& demand,
                                      const CacheRoom& room) {
  const double most = std::min(room.most, waste.most_bytes());
  const double least = std::min(waste.least_bytes(), most);
  const double present = std::clamp(room.present, least, most);
  const double useful_blocks =
      std::max(demand.data_blocks - demand.lookups * waste.At(present), 0.0);

  const auto reads_with = [&](double bytes) {
    const double reads_per_block =
        demand.ReadsAt(room.total - bytes) / std::max(demand.data_blocks, 1.0);
    return (reads_per_block + kReadsPerCachedBlock) *
           (useful_blocks + demand.lookups * waste.At(bytes));
  };
  double best = least;
  for (int step = 1; step <= kSizesToTry; ++step) {
    const double bytes = least + (most - least) * step / kSizesToTry;
    if (reads_with(bytes) < reads_with(best)) best = bytes;
  }
  if (reads_with(best) > (1 - kLeastSaving) * reads_with(present)) {
    return std::nullopt;
  }
  // Half the way, as the estimates are best near the present size.
  return (present + best) / 2;
}

}  // namespace bloomline::internal
