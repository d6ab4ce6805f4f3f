#ifndef BLOOMLINE_ROCKSDB_SRC_BUDGET_FILTER_BUDGET_H_
#define BLOOMLINE_ROCKSDB_SRC_BUDGET_FILTER_BUDGET_H_

// A budget keeps the filters of all its open tables in one FilterPool, or if it
// is automatic, in the CachePools of their block cache. Files are written with
// wide filters, and opened so that RocksDB never holds those:
//
//   BudgetTableFactory   opens each table with a TableCache in place of the
//      |                 user's block cache; an Opening lasts that long
//   TableCache           passes data blocks on, and answers for filters
//      |
//   OpenTable            one for each open file; it has a StandIn for each
//      |                 filter block, and reads the block again on request
//   StandIn              what RocksDB probes: the pool's thinned copy
//
// BudgetListener tells an Opening its file's path, and Worker is the thread
// that rebalances the pool and reloads filters.
//
// Locks are taken in this order: mutex() or the listener's; the family's;
// links_mutex_; a CacheLink's or the pool's; the worker's.

#include <atomic>
#include <chrono>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "bloomline/rocksdb_budget.h"
#include "budget/cache_link.h"
#include "budget/worker.h"
#include "memory/filter_pool.h"

namespace bloomline {
namespace internal {

struct NewFile {
  int16_t level = -1;  // If the file is not new, or its level unknown.
  bool is_compacted = false;
};

}  // namespace internal

// Every call is thread-safe.
class FilterBudget final : private internal::FilterPool::Owner {
 public:
  // Throws std::system_error if there can be no thread.
  FilterBudget(std::string spec, const internal::Allowance& allowance);
  ~FilterBudget();

  // The one that all who name this spec share, for as long as any of them does.
  // Throws as above.
  static std::shared_ptr<FilterBudget> Shared(
      const std::string& spec, const internal::Allowance& allowance);

  const std::string& spec() const { return spec_; }
  const internal::Allowance& allowance() const { return allowance_; }
  bool grows_with_keys() const { return allowance_.bits_per_key > 0; }

  // For the tables that use a cache, or none if `link` is null.
  internal::FilterPool& PoolFor(const internal::CacheLink* link,
                                bool is_charged);
  // Each pointer keeps its pool valid, while the budget lives.
  std::vector<std::shared_ptr<internal::FilterPool>> Pools();
  // For a budget in bytes, what the keys have on average.
  double AverageBitsPerKey() const;

  internal::Worker& worker() { return worker_; }

  // The mutex guards the roster, and the tables' summaries.
  internal::FairMutex& mutex() { return mutex_; }
  internal::Roster<internal::OpenTable>& tables() { return tables_; }

  // The result lasts as long as `cache`.
  internal::CacheLink& LinkTo(const std::shared_ptr<rocksdb::Cache>& cache);

  // Brackets the life of some tables that use a cache.
  void Join(internal::CacheLink& link, bool is_charged);
  void Leave(internal::CacheLink& link, bool is_charged) noexcept;

  // These carry a NewFile from its builder to its first opening.
  void NoteNewFile(std::string path, internal::NewFile file) noexcept;
  internal::NewFile TakeNewFile(const std::string& path);

  // How often RocksDB's log gets a line of figures; 0 for never.
  void SetLogPeriod(std::chrono::seconds period) { log_period_ = period; }

  // Whether the opening of an existing file should wait for its filter. That is
  // so for the first moments of opening a database, so a small one filters from
  // its first lookup, and a large one opens without reading every filter.
  bool HasTimeToLoad();

  // Brings every figure up to date, and waits for the loads that this takes.
  void Settle();

 private:
  using Clock = std::chrono::steady_clock;

  void OnRebalanceDue() noexcept override { worker_.RequestRebalance(); }
  uint64_t ReloadBytes(const internal::PooledFilter& filter,
                       uint64_t stored_bytes) const noexcept override;
  void OnReloadDue(internal::PooledFilter& filter) override;
  void OnMemoryChange(internal::PooledFilter& filter,
                      int64_t bytes) noexcept override;

  void Rebalance();
  void Tend();
  void FollowCaches();
  std::vector<std::shared_ptr<internal::CacheLink>> Links();

  const std::string spec_;
  const internal::Allowance allowance_;
  internal::FilterPool pool_;

  internal::FairMutex mutex_;
  internal::Roster<internal::OpenTable> tables_;

  std::mutex openings_mutex_;
  std::unordered_map<std::string, internal::NewFile> new_files_;
  Clock::time_point first_opening_;  // Of the present series.
  Clock::time_point last_opening_;

  std::atomic<std::chrono::seconds> log_period_{};
  Clock::time_point logged_at_ = Clock::now();  // Only the worker uses it.

  std::mutex links_mutex_;
  std::map<const rocksdb::Cache*, std::shared_ptr<internal::CacheLink>> links_;
  std::set<internal::CacheLink*> charged_links_;
  size_t uncharged_users_ = 0;

  internal::Worker worker_;  // Last, as its thread uses the rest.
};

}  // namespace bloomline

#endif  // BLOOMLINE_ROCKSDB_SRC_BUDGET_FILTER_BUDGET_H_
