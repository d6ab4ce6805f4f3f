#ifndef BLOOMLINE_ROCKSDB_SRC_BUDGET_STORED_FILTERS_H_
#define BLOOMLINE_ROCKSDB_SRC_BUDGET_STORED_FILTERS_H_

// What a budget stores in files, and which files it can use as they are.

#include <rocksdb/options.h>
#include <rocksdb/table_properties.h>

#include <memory>

#include "budget/filter_budget.h"
#include "policy/policy.h"

namespace bloomline::internal {

// Why a budget's filters cannot be resized under these options, or null.
const char* ObstacleIn(const rocksdb::DBOptions& database);
const char* ObstacleIn(const rocksdb::BlockBasedTableOptions& table);
inline constexpr char kMappedFiles[] = "allow_mmap_reads is set";

// Whether the file has a filter, but a thinner one than any budget stores.
bool IsTooThinToGrow(const rocksdb::TableProperties& file);

// How one column family writes its filters.
struct StoredFilters {
  // The policy for a table builder.
  std::shared_ptr<const rocksdb::FilterPolicy> NewBuildingPolicy(
      const BudgetState& budget) const;

  // What any new filter has, whether it can be resized or not.
  double LeastBitsPerKey() const;

  // Whether the file has a `compact` filter under our key transform.
  bool CanThin(const rocksdb::TableProperties& file) const;

  // Whether the file's filter is missing, cannot be thinned, or is too thin to
  // grow as far as a new one. Under "write:", whether it is one of ours.
  bool GainsFromRewrite(const rocksdb::TableProperties& file) const;

  // Why the budget is only half in force, or null. Every report, check and log
  // line about that comes from here.
  const char* WhyHalfInForce() const;

  std::shared_ptr<const Policy> policy;
  const char* obstacle = nullptr;  // From ObstacleIn().
  bool has_whole_keys = true;
  bool optimizes_for_hits = false;
  bool is_fifo = false;
};

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_BUDGET_STORED_FILTERS_H_
