#ifndef BLOOMLINE_ROCKSDB_SRC_ENGINE_CACHE_ENTRIES_H_
#define BLOOMLINE_ROCKSDB_SRC_ENGINE_CACHE_ENTRIES_H_

// Entries of our own in a block cache.

#include <rocksdb/cache.h>

#include <cstddef>

#include "bloomline/internal/filter_bits.h"
#include "bloomline/rocksdb.h"

#if BLOOMLINE_ROCKSDB_SINCE(8, 0)
#include <rocksdb/advanced_cache.h>
#endif

namespace bloomline::internal {

// The cache takes over `object`, which may be null, unless the result is an
// error. It never passes the entry to a secondary cache. Before RocksDB 7.10
// its statistics list the entry under "Misc", whatever `kRole` is.
template <rocksdb::CacheEntryRole kRole, typename Object>
rocksdb::Status InsertIntoCache(rocksdb::Cache& cache,
                                const rocksdb::Slice& key, Object* object,
                                size_t bytes,
                                rocksdb::Cache::Handle** handle = nullptr) {
#if BLOOMLINE_ROCKSDB_SINCE(7, 10)
  static const rocksdb::Cache::CacheItemHelper helper(
      kRole, [](void* owned, rocksdb::MemoryAllocator* /*allocator*/) {
        delete static_cast<Object*>(owned);
      });
  return cache.Insert(key, object, &helper, bytes, handle);
#else
  return cache.Insert(
      key, object, bytes,
      [](const rocksdb::Slice& /*key*/, void* owned) {
        delete static_cast<Object*>(owned);
      },
      handle);
#endif
}

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_ENGINE_CACHE_ENTRIES_H_
