#ifndef BLOOMLINE_BENCH_SEEKS_SEEK_COUNTS_H_
#define BLOOMLINE_BENCH_SEEKS_SEEK_COUNTS_H_

#include "seeks/seek_store.h"
#include "support/report.h"

namespace bloomline::bench {

// Adds the reads of one kind of scan to `table`, for the best stock setting and
// for the budget on `store`, and for stock on `prefixed` unless that is null.
void CountSeekReads(const SeekShape& shape, const SeekScan& scan,
                    const SeekStore& store, const SeekStore* prefixed,
                    const SeekOptions& options, Table* table);

}  // namespace bloomline::bench

#endif  // BLOOMLINE_BENCH_SEEKS_SEEK_COUNTS_H_
