#ifndef BLOOMLINE_ROCKSDB_SRC_TABLE_SCAN_H_
#define BLOOMLINE_ROCKSDB_SRC_TABLE_SCAN_H_

#include <rocksdb/options.h>

#include <cstdint>
#include <functional>
#include <string>

#include "bloomline/rocksdb.h"

namespace bloomline::internal {

// What the footers of one file's filter blocks say.
struct FooterTotals {
  uint64_t keys = 0;
  double rate_times_keys = 0;

  // A block that does not open answers "maybe". One that RocksDB cannot read is
  // in neither count.
  uint64_t opened_blocks = 0;
  uint64_t refused_blocks = 0;
};

// Reads the filter blocks of the table file at `path`, which belongs to a
// column family with `options`. Leaves its block cache and statistics alone.
using BlockVisitor = std::function<void(const rocksdb::Slice& block)>;
rocksdb::Status VisitFilterBlocks(rocksdb::Options options,
                                  const std::string& path, BlockVisitor visit);

// The same, adding up their footers.
rocksdb::Status ScanFilterBlocks(const rocksdb::Options& options,
                                 const std::string& path, uint32_t transform_id,
                                 FooterTotals* totals);

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_TABLE_SCAN_H_
