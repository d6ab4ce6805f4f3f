#ifndef BLOOMLINE_INTERNAL_BUDGET_MEMORY_H_
#define BLOOMLINE_INTERNAL_BUDGET_MEMORY_H_

#include <cstdint>

#include "bloomline/rocksdb_budget.h"

namespace bloomline::internal {

struct BudgetMemory {
  uint64_t used = 0;  // With bookkeeping.
  uint64_t limit = 0;
};

// Of the filters that the budget resizes. Unlike a report, it takes no longer
// for many files than for a few.
BudgetMemory MemoryOf(const FilterBudget& budget);

}  // namespace bloomline::internal

#endif  // BLOOMLINE_INTERNAL_BUDGET_MEMORY_H_
