#ifndef BLOOMLINE_ROCKSDB_SRC_ENGINE_CACHE_ENTRIES_H_
#define BLOOMLINE_ROCKSDB_SRC_ENGINE_CACHE_ENTRIES_H_

// Entries of our own in a block cache.

#include <rocksdb/cache.h>

#include <cstddef>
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

// The cache takes over `object`, which may be null, unless the result is an
// error. It never passes the entry to a secondary cache.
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
  static const auto deleter = [] {
    const rocksdb::Cache::DeleterFn made = [](const rocksdb::Slice& /*key*/,
                                              void* owned) {
      // The linker would merge equal deleters, and so mix up their roles.
      [[maybe_unused]] const volatile auto role = kRole;
      delete static_cast<Object*>(owned);
    };
    rocksdb::RegisterCacheDeleterRole(made, kRole);
    return made;
  }();
  return cache.Insert(key, object, bytes, deleter, handle);
#endif
}

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_ENGINE_CACHE_ENTRIES_H_
