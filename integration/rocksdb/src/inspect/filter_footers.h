#ifndef BLOOMLINE_ROCKSDB_SRC_INSPECT_FILTER_FOOTERS_H_
#define BLOOMLINE_ROCKSDB_SRC_INSPECT_FILTER_FOOTERS_H_

#include <rocksdb/options.h>

#include <cstdint>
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

// The SST file at `path` belongs to a column family with `options`.
rocksdb::Status ReadFilterFooters(const rocksdb::Options& options,
                                  const std::string& path,
                                  uint32_t transform_id, FooterTotals* totals);

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_INSPECT_FILTER_FOOTERS_H_
