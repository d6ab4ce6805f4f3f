#ifndef BLOOMLINE_ROCKSDB_SRC_BUDGET_CACHE_USER_H_
#define BLOOMLINE_ROCKSDB_SRC_BUDGET_CACHE_USER_H_

#include <utility>

#include "engine/intercepting_cache.h"

namespace bloomline::internal {

// All tables reach a cache through one SharedCache, and a request does not say
// which table it is for. So while a thread is in a table's reader, it names an
// object that answers for that table. The calls are those of InterceptingCache.
class CacheUser {
 public:
  using Handle = rocksdb::Cache::Handle;
  using Role = rocksdb::CacheEntryRole;

  CacheUser(const CacheUser&) = delete;
  CacheUser& operator=(const CacheUser&) = delete;

  // Null if the thread is in no reader of ours.
  static CacheUser* OfThisThread() noexcept { return current_; }

  virtual Handle* Find(const InterceptingCache::Request& request) = 0;
  virtual Handle* Take(const InterceptingCache::Offer& offer) = 0;
  virtual void OnDataLookup() noexcept = 0;
  virtual void OnMetadataUse(Role role, const rocksdb::Slice& key,
                             Handle* handle, bool is_inserted) noexcept = 0;

  // Of the user's cache, during this object's life.
  uint32_t data_blocks_used = 0;
  uint32_t missed_data_blocks = 0;
  int32_t blocks_held = 0;  // Used, and not yet released.

 protected:
  // They nest if the user's comparator or merge operator reads a database.
  CacheUser() : outer_(std::exchange(current_, this)) {}
  ~CacheUser() { current_ = outer_; }

 private:
  static inline thread_local CacheUser* current_ = nullptr;

  CacheUser* const outer_;
};

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_BUDGET_CACHE_USER_H_
