#ifndef BLOOMLINE_ROCKSDB_SRC_ENGINE_CACHE_SHARDS_H_
#define BLOOMLINE_ROCKSDB_SRC_ENGINE_CACHE_SHARDS_H_

#include <rocksdb/cache.h>
#include <rocksdb/table_properties.h>

#include "bloomline/rocksdb.h"

namespace bloomline::internal {

size_t ShardBytes(const rocksdb::Cache& cache);

// Whether the filter of `file`, at `level`, belongs in the block cache but is
// larger than one of its shards. The cache then evicts it after every lookup.
bool OutgrowsCacheShard(const rocksdb::BlockBasedTableOptions& options,
                        const rocksdb::TableProperties& file, int level);

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_ENGINE_CACHE_SHARDS_H_
