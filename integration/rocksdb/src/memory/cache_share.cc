#include "memory/cache_share.h"

#include <algorithm>
#include <cmath>

#include "memory/filter_sizes.h"

namespace bloomline::internal {
namespace {

// Searching a cached block takes about this share of the time of a read from a
// fast disk. So filters are kept even where all the data is cached.
constexpr double kReadsPerCachedBlock = 0.02;

// A smaller saving could be noise, and to follow it would cost reloads.
constexpr double kLeastSaving = 0.003;

constexpr int kSizesToTry = 64;

// The highest gives about the rate of RocksDB's default Bloom filter.
constexpr double kFloorsToTry[] = {7, 6, 5, 4, 3, 2, 1, 0.5, 0.25};

// The share of all reads that a floor may cost. It must cost less to rise than
// to stay, as each rise takes reloads.
constexpr double kPremiumToStay = 0.009;
constexpr double kPremiumToRise = 0.0075;

// The reads of the recent lookups, if the filters had had another size.
class ReadModel {
 public:
  ReadModel(const WasteCurve& waste, const BlockDemand& demand,
            const CacheRoom& room)
      : demand_(demand),
        room_(room),
        useful_blocks_(std::max(
            demand.data_blocks - demand.lookups * waste.At(room.present),
            0.0)) {}

  double ReadsWith(const WasteCurve& waste, double bytes) const {
    // A sample may put the size at which the indexes just fit a little too low.
    // This keeps away from that edge, unless filters gain much by nearing it.
    const double left = room_.total - bytes;
    const double reads =
        0.8 * demand_.ReadsAt(left) +
        0.2 * demand_.ReadsAt(left - 0.3 * demand_.IndexBytesAt(left));
    const double reads_per_block = reads / std::max(demand_.data_blocks, 1.0);
    return (reads_per_block + kReadsPerCachedBlock) *
           (useful_blocks_ + demand_.lookups * waste.At(bytes));
  }

  double Clamped(const WasteCurve& waste, double bytes) const {
    return std::min(
        {std::max(bytes, waste.least_bytes()), room_.most, waste.most_bytes()});
  }

  double BestBytes(const WasteCurve& waste) const {
    const double least = Clamped(waste, 0);
    const double most = Clamped(waste, HUGE_VAL);
    double best = least;
    double fewest = HUGE_VAL;
    for (int step = 0; step <= kSizesToTry; ++step) {
      const double bytes = least + (most - least) * step / kSizesToTry;
      if (const double reads = ReadsWith(waste, bytes); reads < fewest) {
        best = bytes;
        fewest = reads;
      }
    }
    return best;
  }

  double FewestReads(const WasteCurve& waste) const {
    return ReadsWith(waste, BestBytes(waste));
  }

 private:
  const BlockDemand& demand_;
  const CacheRoom room_;
  const double useful_blocks_;  // Those that no filter could have spared.
};

}  // namespace

double AffordableFloor(const WasteCurve& waste, const BlockDemand& demand,
                       const CacheRoom& room, double present_floor) {
  const ReadModel model(waste, demand, room);
  const double fewest = model.FewestReads(waste.WithFloor(kIdleBitsPerKey));
  for (const double floor : kFloorsToTry) {
    const WasteCurve insured = waste.WithFloor(floor);
    const double premium =
        floor > present_floor ? kPremiumToRise : kPremiumToStay;
    if (insured.least_bytes() <= room.most &&
        model.FewestReads(insured) <= (1 + premium) * fewest) {
      return floor;
    }
  }
  return kIdleBitsPerKey;
}

std::optional<double> NextFilterBytes(const WasteCurve& waste,
                                      const BlockDemand& demand,
                                      const CacheRoom& room, bool is_burst) {
  const ReadModel model(waste, demand, room);
  const double present = model.Clamped(waste, room.present);
  const double best = model.BestBytes(waste);
  const double share =
      model.ReadsWith(waste, best) / model.ReadsWith(waste, present);
  if (!(share < 1 - kLeastSaving)) return std::nullopt;
  // Half the way, as the estimates are best near the present size. But a burst
  // of absent keys cannot wait for better ones.
  return is_burst ? best : (present + best) / 2;
}

}  // namespace bloomline::internal
