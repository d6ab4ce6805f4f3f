#ifndef BLOOMLINE_BENCH_SEEKS_SEEK_TIMES_H_
#define BLOOMLINE_BENCH_SEEKS_SEEK_TIMES_H_

#include "seeks/seek_store.h"
#include "support/report.h"

namespace bloomline::bench {

// Adds a column for `shape` to `table`: the CPU time of `scan` and of a full
// scan, for stock and for the budget, with all blocks in the cache.
void TimeSeeks(const SeekShape& shape, const SeekScan& scan,
               const SeekStore& store, const SeekOptions& options,
               Table* table);

}  // namespace bloomline::bench

#endif  // BLOOMLINE_BENCH_SEEKS_SEEK_TIMES_H_
