#ifndef BLOOMLINE_ROCKSDB_SRC_ENGINE_PINNED_BLOCKS_H_
#define BLOOMLINE_ROCKSDB_SRC_ENGINE_PINNED_BLOCKS_H_

#include <atomic>
#include <cstddef>
#include <list>
#include <map>

#include "engine/cache_entries.h"
#include "memory/mutex.h"

namespace bloomline::internal {

// Keeps the most recently offered blocks of a cache from being evicted, up to a
// limit. It must not outlive the cache. Every call is thread-safe, and releases
// only so many blocks, so a much lower limit takes several.
// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding)
class PinnedBlocks {
 public:
  // No partition is as large.
  static constexpr size_t kLargeBytes = 32 << 10;

  explicit PinnedBlocks(rocksdb::Cache& cache) : cache_(cache) {}
  ~PinnedBlocks();

  size_t limit() const { return limit_.load(std::memory_order_relaxed); }
  size_t bytes() const { return bytes_.load(); }
  // The heap that this object takes, which is two nodes for each block.
  size_t bookkeeping_bytes() const { return 96 * count_.load(); }
  // Of the blocks that have kLargeBytes or more.
  size_t large_bytes() const { return large_bytes_.load(); }

  void SetLimit(size_t bytes) noexcept;

  // These do nothing if another thread is using this object.
  void Offer(rocksdb::Cache::Handle* handle) noexcept;
  void ReleaseOldest() noexcept;

 private:
  using Handles = std::list<rocksdb::Cache::Handle*>;

  void ReleaseExcess() noexcept BLOOMLINE_REQUIRES(mutex_);
  void ReleaseLast() noexcept BLOOMLINE_REQUIRES(mutex_);

  rocksdb::Cache& cache_;
  std::atomic<size_t> limit_{0};

  alignas(64) Mutex mutex_;
  std::atomic<size_t> bytes_{0};
  std::atomic<size_t> large_bytes_{0};
  std::atomic<size_t> count_{0};
  Handles handles_ BLOOMLINE_GUARDED_BY(mutex_);  // The latest first.
  // A hash table would stall one lookup each time that it doubles.
  std::map<rocksdb::Cache::Handle*, Handles::iterator> places_
      BLOOMLINE_GUARDED_BY(mutex_);
};

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_ENGINE_PINNED_BLOCKS_H_
