#include "memory/waste_curve.h"

#include <algorithm>
#include <cmath>

namespace bloomline::internal {
namespace {

// In bits per key, between two points and between two groups of filters.
constexpr double kCurveStep = 0.25;

double RateAt(double bits_per_key) {
  return std::exp2(-bits_per_key / kBitsPerHalving);
}

}  // namespace

void WasteCurve::Builder::Add(const FilterDemand& filter) {
  LikeFilters& like = by_bonus_[std::lround(filter.bonus / kCurveStep)];
  like.keys += filter.keys;
  like.bonus += filter.keys * filter.bonus;
  like.most_bits += filter.keys * std::min(filter.most, kMostBudgetBits);
}

WasteCurve WasteCurve::Builder::Finish(double floor, double fixed_bytes) const {
  WasteCurve curve;
  curve.filters_ = *this;
  curve.points_[0].bytes = curve.fixed_bytes_ = fixed_bytes;
  if (by_bonus_.empty()) return curve;

  const long first = -by_bonus_.rbegin()->first - 1;
  const long last =
      std::lround(kMostBudgetBits / kCurveStep) - by_bonus_.begin()->first + 1;
  curve.points_.clear();
  for (long step = first; step <= last; ++step) {
    curve.points_.push_back(
        {fixed_bytes, 0, kCurveStep * static_cast<double>(step)});
  }
  const double rate_per_step = RateAt(kCurveStep);
  for (const auto& [group, like] : by_bonus_) {
    const double bonus = like.bonus / like.keys;
    const double most = like.most_bits / like.keys;
    const double least = std::min(floor, most);
    const double misses = like.keys / RateAt(bonus);
    const double lowest_rate = RateAt(most);
    const double highest_rate = RateAt(least);
    double rate = RateAt(curve.points_[0].base + bonus);
    for (Point& point : curve.points_) {
      point.bytes +=
          like.keys * std::clamp(point.base + bonus, least, most) / 8;
      point.wasted_reads +=
          misses * std::clamp(rate, lowest_rate, highest_rate);
      rate *= rate_per_step;
    }
  }
  return curve;
}

WasteCurve::Point WasteCurve::PointAt(double bytes) const {
  const auto above = std::partition_point(
      points_.begin(), points_.end(),
      [bytes](const Point& point) { return point.bytes <= bytes; });
  if (above == points_.begin()) return *above;
  const Point& below = *std::prev(above);
  if (above == points_.end()) return below;
  const double share = (bytes - below.bytes) / (above->bytes - below.bytes);
  return {
      bytes,
      below.wasted_reads + share * (above->wasted_reads - below.wasted_reads),
      below.base + share * kCurveStep};
}

}  // namespace bloomline::internal
