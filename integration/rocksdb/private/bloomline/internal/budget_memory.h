#ifndef BLOOMLINE_INTERNAL_BUDGET_MEMORY_H_
#define BLOOMLINE_INTERNAL_BUDGET_MEMORY_H_

#include <cstdint>

#include "bloomline/rocksdb_budget.h"

namespace bloomline::internal {

struct BudgetMemory {
  uint64_t used = 0;  // With bookkeeping.
  uint64_t limit = 0;
};

// Of the filters that the budget resizes, at this instant. Unlike a report, it
// has no effect on the budget, so a measurement can call it.
BudgetMemory MemoryOf(FilterBudget& budget);

// The name of a budget's thread, on Linux.
inline constexpr char kBudgetThreadName[] = "bloomline";

}  // namespace bloomline::internal

#endif  // BLOOMLINE_INTERNAL_BUDGET_MEMORY_H_
