#ifndef BLOOMLINE_BUDGET_H_
#define BLOOMLINE_BUDGET_H_

#include <cstddef>
#include <cstdint>
#include <string_view>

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

// Writes at `buffer` the copy of `block` that has the lowest false-positive
// rate within `capacity` bytes, and sets `*size` to its length. The copy is an
// ordinary block with all the same keys, and making it needs none of them. So
// an engine can store wide blocks, and keep in memory what each one earns:
//
//   size_t capacity = sizing.EstimateBytes(keys);  // From AllocateBudget().
//
// A Layout::kCompact block thins to about 1.2 bits per key, at a rate of 50%.
// Any other is copied whole. If that does not fit, the result is
// kBufferTooSmall and `*size` is the least capacity. The buffer must not
// overlap `block`.
Status ThinBlock(std::string_view block, void* buffer, size_t capacity,
                 size_t* size) noexcept;

}  // namespace bloomline

#endif  // BLOOMLINE_BUDGET_H_
