#ifndef BLOOMLINE_ROCKSDB_SRC_BUDGET_OUTLOOK_H_
#define BLOOMLINE_ROCKSDB_SRC_BUDGET_OUTLOOK_H_

// What a budget's filters take and waste, and what other memory would change.

#include <string>
#include <vector>

#include "bloomline/rocksdb_budget.h"
#include "memory/filter_pool.h"

namespace bloomline::internal {

// Adds a pool's totals to `*report`. `weight` is its share of the lookups.
void AddOutlook(const FilterPool& pool, double weight, BudgetReport* report);

// Where more memory would save many reads.
std::vector<std::string> WarningsAbout(const BudgetReport& report);

// Writes the same to the log of each database whose log is known.
void LogOutlooks(FilterBudget& budget);

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_BUDGET_OUTLOOK_H_
