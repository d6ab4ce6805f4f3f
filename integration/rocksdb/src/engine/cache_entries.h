#ifndef BLOOMLINE_ROCKSDB_SRC_ENGINE_CACHE_ENTRIES_H_
#define BLOOMLINE_ROCKSDB_SRC_ENGINE_CACHE_ENTRIES_H_

// Entries of our own in a block cache.

#include <rocksdb/cache.h>

#include <cstddef>
#include <memory>
#include <unordered_map>

#include "bloomline/internal/filter_bits.h"
#include "bloomline/rocksdb.h"

#if BLOOMLINE_ROCKSDB_SINCE(8, 0)
#include <rocksdb/advanced_cache.h>
#endif

#if !BLOOMLINE_ROCKSDB_SINCE(7, 10)
namespace ROCKSDB_NAMESPACE {
// From cache/cache_entry_roles.h, which is not installed.
void RegisterCacheDeleterRole(Cache::DeleterFn deleter, CacheEntryRole role);
std::unordered_map<Cache::DeleterFn, CacheEntryRole> CopyCacheDeleterRoleMap();
}  // namespace ROCKSDB_NAMESPACE
#endif

namespace bloomline::internal {

struct HandleReleaser {
  void operator()(rocksdb::Cache::Handle* handle) const {
    cache->Release(handle);
  }
  rocksdb::Cache* cache;
};
using CacheHandle = std::unique_ptr<rocksdb::Cache::Handle, HandleReleaser>;

// Before 7.10, a CacheDumper takes each entry of the role kFilterBlock for one
// of RocksDB's. So ours start with this, which it reads as an empty block.
struct BlankFilterBlock {
  char zeros[BLOOMLINE_ROCKSDB_SINCE(7, 10) ? 1 : 64] = {};
};

// Unless the result is an error, the cache ends `object` with `Delete`. It
// never passes the entry to a secondary cache.
template <rocksdb::CacheEntryRole kRole, void (*Delete)(void*)>
rocksdb::Status InsertIntoCache(rocksdb::Cache& cache,
                                const rocksdb::Slice& key, void* object,
                                size_t bytes,
                                rocksdb::Cache::Handle** handle = nullptr) {
#if BLOOMLINE_ROCKSDB_SINCE(7, 10)
  static const rocksdb::Cache::CacheItemHelper helper(
      kRole, [](void* owned, rocksdb::MemoryAllocator* /*allocator*/) {
        Delete(owned);
      });
  return cache.Insert(key, object, &helper, bytes, handle);
#else
  static const auto deleter = [] {
    const rocksdb::Cache::DeleterFn made = [](const rocksdb::Slice& /*key*/,
                                              void* owned) {
      // The linker would merge equal deleters, and so mix up their roles.
      [[maybe_unused]] const volatile auto role = kRole;
      Delete(owned);
    };
    rocksdb::RegisterCacheDeleterRole(made, kRole);
    return made;
  }();
  return cache.Insert(key, object, bytes, deleter, handle);
#endif
}

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_ENGINE_CACHE_ENTRIES_H_
