#ifndef BLOOMLINE_ROCKSDB_SRC_BUDGET_FILTER_BUDGET_H_
#define BLOOMLINE_ROCKSDB_SRC_BUDGET_FILTER_BUDGET_H_

// How a budget is attached to RocksDB. Files store wide filters, and are opened
// so that RocksDB never keeps those:
//
//   table_factory   wraps each table that RocksDB opens in a reader of ours
//   table_reader    answers a Get from the thinned filter, or passes it on
//   table_call      lasts while RocksDB's reader works for ours. It gives that
//                   reader a stand-in for the filter, or reports a cache miss
//                   to have the stored block read
//   open_table      what we keep for one file
//   open_family     what the files of one column family share
//   shared_cache    stands between all readers and one of the user's caches
//
// So a filter is read only by RocksDB, through its own open file, on the thread
// of an open or a lookup. memory/pooled_filter.h has a filter's states.

#include <memory>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "bloomline/rocksdb_budget.h"
#include "budget/weak_map.h"
#include "memory/filter_pool.h"

namespace bloomline {
namespace internal {

class OpenFamily;

// The memory of a budget, and the column families that spend it. Specs that
// differ only in their transform or in what they write share one. Every call is
// thread-safe.
class BudgetState {
 public:
  // What tells one family's tables from another's.
  using FamilyKey = std::tuple<std::string, std::vector<const void*>, bool>;

  explicit BudgetState(const Allowance& allowance)
      : allowance_(allowance),
        pool_(allowance.is_automatic
                  ? nullptr
                  : std::make_shared<FilterPool>(allowance)) {}

  // The one of this allowance in the process, for as long as anybody uses it.
  static std::shared_ptr<BudgetState> Shared(const Allowance& allowance);

  const Allowance& allowance() const { return allowance_; }
  // Null for an automatic budget, whose pools belong to its caches.
  const std::shared_ptr<FilterPool>& pool() const { return pool_; }

  // A family lasts while it has open tables. `make` returns a new one.
  template <typename Make>
  std::shared_ptr<OpenFamily> FamilyAt(const FamilyKey& key, const Make& make) {
    const MutexLock lock(mutex_);
    return families_.FindOrMake(key, make);
  }

  std::vector<std::shared_ptr<OpenFamily>> Families() const {
    const MutexLock lock(mutex_);
    return families_.Values();
  }

 private:
  const Allowance allowance_;
  const std::shared_ptr<FilterPool> pool_;

  mutable Mutex mutex_;
  WeakMap<FamilyKey, OpenFamily> families_ BLOOMLINE_GUARDED_BY(mutex_);
};

}  // namespace internal

class FilterBudget {
 public:
  std::string spec;
  std::shared_ptr<internal::BudgetState> state;
};

}  // namespace bloomline

#endif  // BLOOMLINE_ROCKSDB_SRC_BUDGET_FILTER_BUDGET_H_
