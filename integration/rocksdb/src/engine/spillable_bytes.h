#ifndef BLOOMLINE_ROCKSDB_SRC_ENGINE_SPILLABLE_BYTES_H_
#define BLOOMLINE_ROCKSDB_SRC_ENGINE_SPILLABLE_BYTES_H_

// Bytes of ours in a block cache, which it passes to its secondary cache when
// it evicts them.

#include <string>

#include "engine/cache_entries.h"

namespace bloomline::internal {

// Both throw std::bad_alloc.
void InsertSpillable(rocksdb::Cache& cache, const rocksdb::Slice& key,
                     std::string bytes);

// The entry's value is a std::string. Null if neither tier has it.
CacheHandle LookUpSpillable(rocksdb::Cache& cache, const rocksdb::Slice& key);

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_ENGINE_SPILLABLE_BYTES_H_
