#include "memory/waste_curve.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace bloomline::internal {
namespace {

// In bits per key. Filters whose bonuses differ by less are taken together,
// which bounds the work for any number of files.
constexpr double kCurveStep = 0.25;

struct LikeFilters {
  double keys = 0;
  double misses = 0;
  double most_bits = 0;
};

}  // namespace

WasteCurve::WasteCurve(const std::vector<Claim>& claims, double floor,
                       double fixed_bytes) {
  std::map<long, LikeFilters> by_bonus;
  for (const Claim& claim : claims) {
    LikeFilters& like = by_bonus[std::lround(claim.bonus / kCurveStep)];
    like.keys += claim.keys;
    like.misses += claim.keys * std::exp2(claim.bonus / kBitsPerHalving);
    like.most_bits += claim.keys * claim.most;
  }
  if (by_bonus.empty()) {
    points_.push_back({fixed_bytes, 0});
    return;
  }
  const long last_base =
      std::lround(kMostBudgetBits / kCurveStep) - by_bonus.begin()->first;
  for (long base = -by_bonus.rbegin()->first; base <= last_base; ++base) {
    Point point = {fixed_bytes, 0};
    for (const auto& [bonus, like] : by_bonus) {
      const double bits = std::min(
          ClampedBits(kCurveStep * static_cast<double>(base + bonus), floor),
          like.most_bits / like.keys);
      point.bytes += like.keys * bits / 8;
      point.wasted_reads += like.misses * std::exp2(-bits / kBitsPerHalving);
    }
    points_.push_back(point);
  }
}

double WasteCurve::At(double bytes) const {
  const auto above = std::partition_point(
      points_.begin(), points_.end(),
      [bytes](const Point& point) { return point.bytes <= bytes; });
  if (above == points_.begin()) return above->wasted_reads;
  const Point& below = *std::prev(above);
  if (above == points_.end()) return below.wasted_reads;
  return below.wasted_reads + (above->wasted_reads - below.wasted_reads) *
                                  (bytes - below.bytes) /
                                  (above->bytes - below.bytes);
}

}  // namespace bloomline::internal
