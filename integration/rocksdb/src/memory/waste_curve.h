#ifndef BLOOMLINE_ROCKSDB_SRC_MEMORY_WASTE_CURVE_H_
#define BLOOMLINE_ROCKSDB_SRC_MEMORY_WASTE_CURVE_H_

#include <vector>

#include "bloomline/internal/allocation_rule.h"

namespace bloomline::internal {

// The reads that some filters would waste per lookup in any total of memory, if
// that were divided among them by the rule of AllocateBudget().
class WasteCurve {
 public:
  // `fixed_bytes` are taken at any size, by bookkeeping.
  WasteCurve(const std::vector<Claim>& claims, double floor,
             double fixed_bytes);

  double least_bytes() const { return points_.front().bytes; }
  double most_bytes() const { return points_.back().bytes; }

  double At(double bytes) const;

 private:
  struct Point {
    double bytes;
    double wasted_reads;
  };

  std::vector<Point> points_;  // By rising memory. Never empty.
};

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_MEMORY_WASTE_CURVE_H_
