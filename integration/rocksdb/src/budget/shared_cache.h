#ifndef BLOOMLINE_ROCKSDB_SRC_BUDGET_SHARED_CACHE_H_
#define BLOOMLINE_ROCKSDB_SRC_BUDGET_SHARED_CACHE_H_

#include <memory>

#include "engine/block_cache_space.h"

namespace bloomline::internal {

// What all budgets have in common for one of the user's block caches. It lasts
// while any of their tables uses that cache. Every call is thread-safe.
class SharedCache {
 public:
  // `cache` is null for tables that need none of this but an arbiter.
  static std::shared_ptr<SharedCache> Of(
      const std::shared_ptr<rocksdb::Cache>& cache);

  // Null if no table uses `cache`.
  static std::shared_ptr<SharedCache> Find(const rocksdb::Cache* cache);

  SharedCache(std::shared_ptr<rocksdb::Cache> cache, rocksdb::Cache* front);

  // The user's cache, and what RocksDB's table readers get in its place.
  rocksdb::Cache* target() const { return target_.get(); }
  rocksdb::Cache* front() const { return front_; }

  Arbiter& arbiter() { return arbiter_; }
  size_t secondary_bytes() const { return secondary_bytes_; }

  void NoteUse(rocksdb::CacheEntryRole role, const rocksdb::Slice& key,
               rocksdb::Cache::Handle* handle, bool is_inserted) noexcept;
  rocksdb::Cache::Priority PriorityOf(const rocksdb::Slice& data_key,
                                      rocksdb::Cache::Priority asked) noexcept {
    return space_->PriorityOf(data_key, asked);
  }

 private:
  const std::shared_ptr<rocksdb::Cache> target_;
  rocksdb::Cache* const front_;
  const size_t secondary_bytes_;
  BlockCacheSpace* const space_;  // The arbiter owns it.
  Arbiter arbiter_;
};

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_BUDGET_SHARED_CACHE_H_
