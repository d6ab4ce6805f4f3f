#ifndef BLOOMLINE_ROCKSDB_SRC_MISFITS_H_
#define BLOOMLINE_ROCKSDB_SRC_MISFITS_H_

#include <vector>

#include "filter_budget.h"

namespace bloomline::internal {

// An SST file whose filter is larger or smaller than its right size (see
// Prices).
struct Misfit {
  const FilterBudget::Family* family;
  const TableFile* file;
  double right_bits;
  // Whether it is off by at least one bit per key, or has no filter. If not, it
  // is slightly too large, and worth rewriting only when another file needs the
  // memory.
  bool is_far;
  double added_bits;  // What rewriting it adds to the budget's excess.
  // The wasted reads per lookup that rewriting it would save, allowing for what
  // the memory that it frees or takes is worth to other files.
  double gain;
};

// The results are unsorted, and point into `snapshot`.
std::vector<Misfit> FindMisfits(const FilterBudget::Snapshot& snapshot);

// The false-positive rate that a file's size suggests.
double RateOf(const TableFile& file);

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_MISFITS_H_
