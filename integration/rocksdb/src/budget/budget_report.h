#ifndef BLOOMLINE_ROCKSDB_SRC_BUDGET_BUDGET_REPORT_H_
#define BLOOMLINE_ROCKSDB_SRC_BUDGET_BUDGET_REPORT_H_

#include <rocksdb/metadata.h>

#include <cstdint>
#include <utility>

#include "bloomline/rocksdb_budget.h"

namespace bloomline::internal {

// GetBudgetReport(), where `db` may be null.
BudgetReport ReportOn(const FilterBudget& budget, rocksdb::DB* db);

// Sorts the files that most need a new filter first: those that RocksDB has
// read most for their size, and among equals those of the upper levels.
inline std::pair<double, int> RewriteRank(const rocksdb::SstFileMetaData& file,
                                          int level, bool has_filter) {
  // Any filter saves nine reads in ten, and most far more.
  const double wasted_reads =
      static_cast<double>(file.num_reads_sampled) * (has_filter ? 0.1 : 1);
  return {-wasted_reads / static_cast<double>(file.size), level};
}

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_BUDGET_BUDGET_REPORT_H_
