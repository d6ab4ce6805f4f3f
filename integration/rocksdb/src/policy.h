#ifndef BLOOMLINE_ROCKSDB_SRC_POLICY_H_
#define BLOOMLINE_ROCKSDB_SRC_POLICY_H_

#include <memory>
#include <string>

#include "bloomline/rocksdb.h"
#include "bloomline/rocksdb_budget.h"
#include "watch.h"

namespace bloomline::internal {

// Both are null for a policy that no budget sizes.
struct BudgetLink {
  std::shared_ptr<FilterBudget> budget;
  std::shared_ptr<Watch> watch;
};

// NewFilterPolicy() without the version check and the registration.
rocksdb::Status MakePolicy(const std::string& text,
                           std::unique_ptr<const rocksdb::FilterPolicy>* policy,
                           BudgetLink link = {});

bool IsOurPolicy(const rocksdb::FilterPolicy& policy);

// Null unless UseBudget() set the policy of `options`.
const FilterBudget* BudgetOf(const rocksdb::ColumnFamilyOptions& options);

// Null if `options` has another table format.
const rocksdb::BlockBasedTableOptions* BlockBasedOptionsOf(
    const rocksdb::ColumnFamilyOptions& options);

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_POLICY_H_
