#ifndef BLOOMLINE_ROCKSDB_SRC_USE_BUDGET_H_
#define BLOOMLINE_ROCKSDB_SRC_USE_BUDGET_H_

#include "bloomline/rocksdb_budget.h"

namespace bloomline::internal {

// Brings `budget` up to date with `db`. Fails if `db` was not opened with it.
rocksdb::Status RefreshBudget(FilterBudget& budget, rocksdb::DB& db);

// GetBudgetReport() without a fresh look at any database.
BudgetReport LatestReport(FilterBudget& budget);

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_USE_BUDGET_H_
