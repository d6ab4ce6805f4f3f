#ifndef BLOOMLINE_ROCKSDB_SRC_BUDGET_CACHE_LINK_H_
#define BLOOMLINE_ROCKSDB_SRC_BUDGET_CACHE_LINK_H_

#include <atomic>
#include <chrono>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "budget/table_cache.h"
#include "engine/cache_charge.h"
#include "engine/pinned_blocks.h"
#include "memory/cache_pools.h"

namespace bloomline::internal {

// What a budget keeps for one of the user's block caches, without keeping that
// cache alive. Every call is thread-safe. The padding keeps what misses write
// off the cache lines that hits read.
// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding)
class CacheLink {
 public:
  // `pools` is null unless the budget is automatic.
  CacheLink(const std::shared_ptr<rocksdb::Cache>& cache,
            std::unique_ptr<CachePools> pools)
      : cache_(cache),
        pools_(std::move(pools)),
        target_(*cache),
        indexes_(*cache) {}

  bool is_dead() const { return cache_.expired(); }
  CachePools* pools() const { return pools_.get(); }

  // A pinned value can outlive its table, and is still released through the
  // table's cache. So these are reused, and live as long as the user's cache.
  TableCache& TakeTableCache(OpenTable& table);
  void Return(TableCache& table_cache) noexcept;

  // Under cache_index_and_filter_blocks, filters count against the cache. The
  // charge exists from the first StartCharging() to the last StopCharging().
  // Each returns true if it has started or ended the charge.
  bool StartCharging();
  bool StopCharging() noexcept;
  void AddFilterBytes(int64_t bytes) noexcept { filter_bytes_ += bytes; }
  void UpdateCharge() noexcept;

  // Measures what others have pinned in the cache, such as a
  // WriteBufferManager. It may take long, but holds no lock that a table needs.
  void MeasurePins();

  // Returns the most that filters may take of the cache, by its capacity and
  // the pins of others, or 0 if none count against it.
  uint64_t Follow();

  // Makes room for new blocks now and then. It may take long, but holds no
  // lock.
  void Sweep();

  // Under an automatic budget, divides the cache anew if there is news.
  void Adapt();
  void NoteInsertion(size_t bytes) noexcept {
    inserted_bytes_.fetch_add(bytes, std::memory_order_relaxed);
  }
  void NoteIndexHit(rocksdb::Cache::Handle* handle, size_t bytes) noexcept;

 private:
  using Clock = std::chrono::steady_clock;

  // What we have pinned, or nullopt if no filter counts against the cache.
  std::optional<size_t> OwnPinnedBytes();

  const std::weak_ptr<rocksdb::Cache> cache_;
  const std::unique_ptr<CachePools> pools_;
  rocksdb::Cache& target_;  // Valid while a table uses it.
  PinnedBlocks indexes_;
  std::atomic<int64_t> filter_bytes_{0};

  alignas(64) std::atomic<uint64_t> inserted_bytes_{0};

  std::mutex mutex_;
  std::vector<std::unique_ptr<TableCache>> table_caches_;
  std::vector<TableCache*> unused_table_caches_;
  size_t charging_users_ = 0;
  std::unique_ptr<CacheCharge> charge_;
  uint64_t most_filter_bytes_ = 0;

  std::mutex measuring_mutex_;  // Taken before `mutex_`.
  std::atomic<uint64_t> pinned_by_others_{0};
  Clock::time_point measured_at_;
  Clock::time_point next_measurement_;
};

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_BUDGET_CACHE_LINK_H_
