#ifndef BLOOMLINE_ROCKSDB_SRC_BUDGET_ADVICE_H_
#define BLOOMLINE_ROCKSDB_SRC_BUDGET_ADVICE_H_

// What a budget's filters take and waste, and what other memory would change.

#include <rocksdb/env.h>

#include <string>
#include <vector>

#include "bloomline/rocksdb_budget.h"
#include "memory/filter_pool.h"
#include "memory/seek_pool.h"

namespace bloomline::internal {

// Adds a pool's totals to `*report`. `weight` is its share of the lookups, and
// `wasted_reads` what its filters waste now.
void AddTotals(const FilterPool& pool, const WasteCurve& curve,
               double wasted_reads, double weight, BudgetReport* report);

// Adds the seeks of one more cache.
void AddSeeks(const SeekPool& pool, BudgetReport* report);

// Where more memory, or a rewrite, would save many reads.
std::vector<std::string> WarningsAbout(const BudgetReport& report);

// The indexes of one column family, in bytes.
struct IndexLoad {
  uint64_t cache = 0;    // Its capacity, or 0 if indexes are beside it.
  uint64_t in_use = 0;   // Of that, by the indexes of all families.
  uint64_t stored = 0;   // In this family's open files.
  uint64_t earlier = 0;  // The part of that from before the budget.
  bool has_own_encoding = false;
};

// Empty unless the family's indexes crowd the cache.
std::string WarningAbout(const IndexLoad& indexes);

// Writes the same to RocksDB's log, as of the pool's last pass.
void LogTotals(const char* spec, const FilterPool& pool, const SeekPool& seeks,
               const IndexLoad& indexes, rocksdb::Logger* log);

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_BUDGET_ADVICE_H_
