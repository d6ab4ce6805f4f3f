#ifndef BLOOMLINE_BUDGET_H_
#define BLOOMLINE_BUDGET_H_

#include <cstddef>
#include <cstdint>

#include "bloomline/sizing.h"
#include "bloomline/status.h"

namespace bloomline {

struct TableLoad {
  uint64_t keys = 0;
  // Lookups that reach the table for a key that it lacks. Any unit will do, if
  // all tables use the same one.
  double misses = 0;
};

// Divides `bytes` of filter memory among `count` tables so that the fewest
// reads are wasted, and writes a sizing for each. A table's false-positive rate
// comes out proportional to its keys over its misses, as far as that leaves it
// from `min_bits_per_key` to 24 bits per key. Takes linear time.
//
// The blocks, with their footers, take at most `bytes` together. If they cannot
// even at `min_bits_per_key`, which is from 1 to 24, the result is
// kLimitExceeded. After an error, `sizings` is unchanged.
Status AllocateBudget(const TableLoad* tables, size_t count, uint64_t bytes,
                      double min_bits_per_key, Sizing* sizings) noexcept;

}  // namespace bloomline

#endif  // BLOOMLINE_BUDGET_H_
