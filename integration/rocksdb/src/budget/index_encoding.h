#ifndef BLOOMLINE_ROCKSDB_SRC_BUDGET_INDEX_ENCODING_H_
#define BLOOMLINE_ROCKSDB_SRC_BUDGET_INDEX_ENCODING_H_

// How a budget's new files store their index. These are stock formats that each
// file names for itself, so any RocksDB reads them under any options.

#include <rocksdb/table.h>

#include "bloomline/internal/filter_bits.h"

namespace bloomline::internal {

// By default an index stores each key and block address in full. With this,
// only one entry in so many does, and the others store what differs. A lookup
// then decodes eight entries on average, for a few percent of a Get's CPU time.
// At 8, a small cache reads 6% more on path keys; at 32 it gains only 3% more.
inline constexpr int kCompactRestartInterval = 16;

enum class IndexEncoding { kUsers, kCompact, kCompactPartitions };

inline IndexEncoding IndexEncodingFor(
    const rocksdb::BlockBasedTableOptions& table, bool reopens_tables) {
  using Options = rocksdb::BlockBasedTableOptions;
#if BLOOMLINE_ROCKSDB_SINCE(10, 5)
  if (table.user_defined_index_factory) return IndexEncoding::kUsers;
#endif
  if (table.index_block_restart_interval != 1 ||
      (table.index_type != Options::kBinarySearch &&
       table.index_type != Options::kTwoLevelIndexSearch)) {
    return IndexEncoding::kUsers;
  }
  // A cache must keep or read a whole index for the sake of one hot key. But
  // each opening of a file reads all its partitions, cached or not.
  return table.cache_index_and_filter_blocks && !reopens_tables &&
                 table.metadata_cache_options.unpartitioned_pinning !=
                     rocksdb::PinningTier::kAll
             ? IndexEncoding::kCompactPartitions
             : IndexEncoding::kCompact;
}

inline void Apply(IndexEncoding encoding,
                  rocksdb::BlockBasedTableOptions* table) {
  if (encoding == IndexEncoding::kUsers) return;
  table->index_block_restart_interval = kCompactRestartInterval;
  if (encoding == IndexEncoding::kCompactPartitions) {
    table->index_type = rocksdb::BlockBasedTableOptions::kTwoLevelIndexSearch;
  }
}

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_BUDGET_INDEX_ENCODING_H_
