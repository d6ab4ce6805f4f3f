#ifndef BLOOMLINE_ROCKSDB_SRC_MISFITS_H_
#define BLOOMLINE_ROCKSDB_SRC_MISFITS_H_

#include <vector>

#include "filter_budget.h"

namespace bloomline::internal {

// A file whose filter has another size than the right one.
struct Misfit {
  const FilterBudget::Family* family;
  const TableFile* file;
  double right_bits;
  // A bit per key or more. A file that is only a little too large is worth
  // rewriting just when another needs its memory.
  bool is_far;
  double added_bits;  // What rewriting it adds to the budget's excess.
  // The wasted reads per lookup that rewriting it would save, counting those
  // that its memory saves elsewhere.
  double gain;
};

// In no order. They point into `snapshot`.
std::vector<Misfit> FindMisfits(const FilterBudget::Snapshot& snapshot);

// The false-positive rate that a file's size suggests.
double RateOf(const TableFile& file);

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_MISFITS_H_
