#ifndef BLOOMLINE_ROCKSDB_SRC_ENGINE_PINNED_BLOCKS_H_
#define BLOOMLINE_ROCKSDB_SRC_ENGINE_PINNED_BLOCKS_H_

#include <atomic>
#include <cstddef>
#include <list>
#include <unordered_map>

#include "engine/cache_entries.h"
#include "memory/mutex.h"

namespace bloomline::internal {

// Keeps the most recently offered blocks of a cache from being evicted, up to a
// limit. Set that to 0 before the cache is destroyed. Every call is
// thread-safe.
// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding)
class PinnedBlocks {
 public:
  explicit PinnedBlocks(rocksdb::Cache& cache) : cache_(cache) {}

  size_t limit() const { return limit_.load(std::memory_order_relaxed); }
  size_t bytes() const { return bytes_.load(); }

  void SetLimit(size_t bytes) noexcept;

  // Does nothing if another thread is offering a block.
  void Offer(rocksdb::Cache::Handle* handle) noexcept;

 private:
  using Handles = std::list<rocksdb::Cache::Handle*>;

  void ReleaseExcess() noexcept BLOOMLINE_REQUIRES(mutex_);

  rocksdb::Cache& cache_;
  std::atomic<size_t> limit_{0};

  alignas(64) Mutex mutex_;
  std::atomic<size_t> bytes_{0};
  Handles handles_ BLOOMLINE_GUARDED_BY(mutex_);  // The latest first.
  std::unordered_map<rocksdb::Cache::Handle*, Handles::iterator> places_
      BLOOMLINE_GUARDED_BY(mutex_);
};

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_ENGINE_PINNED_BLOCKS_H_
