#ifndef BLOOMLINE_ROCKSDB_SRC_BUDGET_OPEN_FAMILY_H_
#define BLOOMLINE_ROCKSDB_SRC_BUDGET_OPEN_FAMILY_H_

#include <atomic>
#include <map>
#include <memory>
#include <string>

#include "budget/advice.h"
#include "budget/index_encoding.h"
#include "budget/open_database.h"
#include "budget/shared_cache.h"
#include "budget/stored_filters.h"
#include "engine/private_structs.h"

namespace bloomline::internal {

class OpenTable;

// What a table factory knows of its column family, from the options that it
// has been shown.
struct FamilySettings {
  std::shared_ptr<BudgetState> budget;
  std::string name = rocksdb::kDefaultColumnFamilyName;
  StoredFilters stored;
  DatabaseSettings database;
  IndexEncoding index_encoding = IndexEncoding::kUsers;
};

// What the open tables of one column family share. They keep it alive, and it
// may use the database's statistics and log only during a call of theirs.
class OpenFamily {
 public:
  // The family of the table that RocksDB is about to open.
  static std::shared_ptr<OpenFamily> Of(
      FamilySettings settings, const rocksdb::BlockBasedTableOptions& table,
      const TableReaderOptions& opening);

  OpenFamily(FamilySettings settings,
             const rocksdb::BlockBasedTableOptions& table,
             const TableReaderOptions& opening);
  OpenFamily(const OpenFamily&) = delete;
  OpenFamily& operator=(const OpenFamily&) = delete;
  ~OpenFamily() { arbiter().Leave(account_); }

  const StoredFilters& stored() const { return settings_.stored; }
  const NamedTransform* transform() const { return transform_; }
  const rocksdb::Comparator* comparator() const { return comparator_; }
  size_t timestamp_bytes() const { return timestamp_bytes_; }
  rocksdb::Statistics* statistics() const { return statistics_; }
  OpenDatabase& database() const { return *database_; }

  // False if a filter could miss keys under the family's comparator.
  bool may_use_filters() const { return may_use_filters_; }

  // The cache's target and front are null if filters cannot be resized.
  SharedCache& cache() const { return *cache_; }
  Arbiter& arbiter() const { return cache_->arbiter(); }
  FilterPool& pool() const { return pool_; }
  // Whether its indexes and filters belong in the cache, and not beside it.
  bool is_cached() const { return account_.is_charged; }
  // Whether the user has asked to charge table readers' memory to the cache.
  bool charges_readers() const { return charges_readers_; }

  // A secondary cache can hold far more filters than the primary that the pool
  // must fit in. So where a pooled copy has a poor `rate`, a second one goes
  // through both caches as a stock filter would, and checks each "maybe".
  static constexpr double kSecondCopyBitsPerKey = 7.5;
  static constexpr double kSecondCopyRate = 0.007;
  bool NeedsSecondCopy(double rate) const {
    return secondary_bytes_ > 0 && rate > kSecondCopyRate &&
           kSecondCopyBitsPerKey / 8 * static_cast<double>(pool_.keys()) <=
               static_cast<double>(secondary_bytes_);
  }

  // Whether an iterator may use seek filters, given what its own options have
  // against them. The latest refusal is kept for the report.
  bool AllowsSeekFilters(const char* objection) noexcept {
    if (seek_obstacle_ != nullptr) objection = seek_obstacle_;
    if (objection != nullptr && objection != seek_refusal())
      seek_refusal_ = objection;
    return objection == nullptr;
  }
  const char* seek_refusal() const {
    return seek_refusal_.load(std::memory_order_relaxed);
  }

  // Call with 1 when a table opens, and with -1 when it closes.
  void CountIndex(const rocksdb::TableProperties& file, int change) noexcept;
  IndexLoad index_load() const;

  FilterGroup& GroupAt(int level);

  // Call after a lookup, and after a table has opened.
  void StepIfDue() noexcept {
    if (pool_.is_due()) Step();
  }
  void Step() noexcept;

  // Whether RocksDB has probably had this file open before, and closed it for
  // lack of room in its table cache.
  bool IsReopened(uint64_t file_number) const {
    return database_->reopens_tables() && file_number <= last_closed_file_;
  }
  void NoteClosed(uint64_t file_number) noexcept {
    if (file_number > last_closed_file_) last_closed_file_ = file_number;
  }

  Mutex mutex;
  IndexedSet<OpenTable> tables BLOOMLINE_GUARDED_BY(mutex);
  std::string name BLOOMLINE_GUARDED_BY(mutex);

 private:
  const char* WhyNoSeekFilters() const;

  const FamilySettings settings_;
  const NamedTransform* const transform_;
  const rocksdb::Comparator* const comparator_;
  const size_t timestamp_bytes_;
  const bool may_use_filters_;
  const bool charges_readers_;
  rocksdb::Statistics* const statistics_;
  rocksdb::Logger* const log_;
  const std::shared_ptr<SharedCache> cache_;
  const std::shared_ptr<OpenDatabase> database_;
  Arbiter::Account& account_;
  FilterPool& pool_;
  const size_t secondary_bytes_;  // That our filters may use.
  const char* const seek_obstacle_;

  std::atomic<const char*> seek_refusal_{nullptr};
  std::atomic<uint64_t> index_bytes_{0};
  std::atomic<uint64_t> earlier_index_bytes_{0};
  std::atomic<uint64_t> last_closed_file_{0};
  std::map<int, FilterGroup> groups_ BLOOMLINE_GUARDED_BY(mutex);
};

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_BUDGET_OPEN_FAMILY_H_
