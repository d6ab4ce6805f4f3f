#ifndef BLOOMLINE_ROCKSDB_SRC_ENGINE_CACHE_SHARDS_H_
#define BLOOMLINE_ROCKSDB_SRC_ENGINE_CACHE_SHARDS_H_

#include <rocksdb/cache.h>
#include <rocksdb/table_properties.h>

#include "bloomline/rocksdb.h"

namespace bloomline::internal {

size_t ShardBytes(const rocksdb::Cache& cache);

// The capacity of its secondary cache; 0 if it has none, or does not say.
size_t SecondaryCacheBytes(const rocksdb::Cache& cache);

// Whether stock RocksDB would pin a file's index and filter in the cache, or
// their partitions. `may_be_flushed` is for a file of level 0 that is no larger
// than a flush makes them.
bool PinsWholeBlocks(const rocksdb::BlockBasedTableOptions& options,
                     bool may_be_flushed);
bool PinsPartitions(const rocksdb::BlockBasedTableOptions& options,
                    bool may_be_flushed);

// Whether the filter of `file`, at `level`, belongs in the block cache but is
// larger than one of its shards. The cache then evicts it after every lookup.
bool OutgrowsCacheShard(const rocksdb::BlockBasedTableOptions& options,
                        const rocksdb::TableProperties& file, int level);

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_ENGINE_CACHE_SHARDS_H_
