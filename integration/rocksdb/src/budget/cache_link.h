#ifndef BLOOMLINE_ROCKSDB_SRC_BUDGET_CACHE_LINK_H_
#define BLOOMLINE_ROCKSDB_SRC_BUDGET_CACHE_LINK_H_

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <vector>

#include "budget/table_cache.h"
#include "engine/cache_charge.h"

namespace bloomline::internal {

// What a budget keeps for one of the user's block caches, without keeping that
// cache alive. Every call is thread-safe.
class CacheLink {
 public:
  explicit CacheLink(const std::shared_ptr<rocksdb::Cache>& cache)
      : cache_(cache), shared_(*cache) {}

  bool is_dead() const { return cache_.expired(); }
  rocksdb::Cache& cache() const { return shared_.target(); }

  TableCache& shared_table_cache() { return shared_; }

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

  // The most that filters may take of the cache.
  uint64_t MostFilterBytes() const;

 private:
  const std::weak_ptr<rocksdb::Cache> cache_;
  TableCache shared_;
  std::atomic<int64_t> filter_bytes_{0};

  std::mutex mutex_;
  std::vector<std::unique_ptr<TableCache>> table_caches_;
  std::vector<TableCache*> unused_table_caches_;
  size_t charging_users_ = 0;
  std::unique_ptr<CacheCharge> charge_;
};

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_BUDGET_CACHE_LINK_H_
