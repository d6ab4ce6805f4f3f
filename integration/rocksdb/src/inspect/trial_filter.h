#ifndef BLOOMLINE_ROCKSDB_SRC_INSPECT_TRIAL_FILTER_H_
#define BLOOMLINE_ROCKSDB_SRC_INSPECT_TRIAL_FILTER_H_

// Measures the size and false-positive rate of any policy's filters by building
// and probing them, so that we need no formula for RocksDB's own.

#include <rocksdb/filter_policy.h>
#include <rocksdb/options.h>
#include <rocksdb/table_properties.h>

#include <cstdint>
#include <string>

#include "bloomline/rocksdb.h"

namespace bloomline::internal {

struct FilterQuality {
  double bytes_per_key = 0;
  double rate = 1;
};

// Measures what `policy` would build for a file of `keys` keys, by building
// filters of made-up keys.
FilterQuality TryPolicy(const rocksdb::FilterPolicy& policy,
                        const rocksdb::FilterBuildingContext& context,
                        uint64_t keys);

// The false-positive rate of the table file at `path`. Unless its blocks state
// it, it is measured with about `probes` made-up keys.
rocksdb::Status RateOfFile(const rocksdb::Options& options,
                           const std::string& path,
                           const rocksdb::TableProperties& table,
                           uint64_t probes, double* rate);

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_INSPECT_TRIAL_FILTER_H_
