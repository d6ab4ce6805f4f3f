#ifndef BLOOMLINE_ROCKSDB_SRC_MEMORY_WASTE_CURVE_H_
#define BLOOMLINE_ROCKSDB_SRC_MEMORY_WASTE_CURVE_H_

#include <map>
#include <vector>

#include "bloomline/internal/allocation_rule.h"

namespace bloomline::internal {

// The reads that some filters would waste per lookup in any total of memory, if
// that were divided among them by the rule of AllocateBudget().
class WasteCurve {
 public:
  // Takes filters with nearly the same bonus together, so that Finish() takes
  // no longer for many files than for a few.
  class Builder {
   public:
    void Add(const FilterDemand& filter);

    // `fixed_bytes` are taken at any size, by bookkeeping.
    WasteCurve Finish(double floor, double fixed_bytes) const;

   private:
    // All but `keys` are sums, weighted by keys.
    struct LikeFilters {
      double keys = 0;
      double bonus = 0;
      double most_bits = 0;
    };

    std::map<long, LikeFilters> by_bonus_;
  };

  // The same filters under another floor.
  WasteCurve WithFloor(double floor) const {
    return filters_.Finish(floor, fixed_bytes_);
  }

  double least_bytes() const { return points_.front().bytes; }
  double most_bytes() const { return points_.back().bytes; }

  double At(double bytes) const { return PointAt(bytes).wasted_reads; }

  // The base of the allocation rule at which the filters take `bytes`.
  double BaseAt(double bytes) const { return PointAt(bytes).base; }

 private:
  struct Point {
    double bytes = 0;
    double wasted_reads = 0;
    double base = 0;
  };

  Point PointAt(double bytes) const;

  Builder filters_;
  double fixed_bytes_ = 0;
  std::vector<Point> points_ = {Point()};  // By rising memory. Never empty.
};

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_MEMORY_WASTE_CURVE_H_
