#ifndef BLOOMLINE_ROCKSDB_BUDGET_H_
#define BLOOMLINE_ROCKSDB_BUDGET_H_

// One budget of filter memory, spent where lookups miss. Every call is
// thread-safe. docs/budget.md has the method and its limits.
//
//   std::shared_ptr<bloomline::FilterBudget> budget;
//   rocksdb::Status status =
//       bloomline::NewFilterBudget("bloomline.budget:5", &budget);
//   if (status.ok()) status = bloomline::UseBudget(budget, &options);
//
// A "miss" is a lookup that reaches a file for a key that the file lacks. If
// the filter answers "maybe" all the same, a block read is wasted.

#include <rocksdb/db.h>
#include <rocksdb/options.h>

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "bloomline/rocksdb.h"

namespace bloomline {

// A budget can serve many column families and databases, which keep it alive.
class FilterBudget;

}  // namespace bloomline

#pragma GCC visibility push(default)

namespace bloomline {

// `spec` is one of these, and may go on with ",floor:BITS", the least that any
// file gets, and ",transform:NAME":
//
//   bloomline.budget:5        An average of 5 bits per key, from 1 to 24.
//   bloomline.budget:512MiB   That much in all, in KiB, MiB, GiB or TiB.
rocksdb::Status NewFilterBudget(const std::string& spec,
                                std::shared_ptr<FilterBudget>* budget);

// Puts the default column family under `budget`: sets its filter policy, keeps
// its other table options, and adds an event listener. Call it after setting
// the table factory, the comparator and the prefix extractor. After an error,
// `*options` is unchanged.
rocksdb::Status UseBudget(const std::shared_ptr<FilterBudget>& budget,
                          rocksdb::Options* options);

// The same for any column family. Call it for each, in each database: the
// lookups of families whose options are copies of one another are counted
// together.
rocksdb::Status UseBudget(const std::shared_ptr<FilterBudget>& budget,
                          rocksdb::DBOptions* db_options,
                          rocksdb::ColumnFamilyDescriptor* family);

// The SST files at one level of one column family. `misses` and `wasted_reads`
// are estimates, averaged over the recent lookups of the whole budget.
//
// A file's "right size" is the bits per key that it would get if every file
// were written again now.
struct BudgetLevel {
  std::string database;
  std::string column_family;
  int level = 0;
  uint64_t files = 0;
  uint64_t keys = 0;
  double bits_per_key = 0;
  double right_bits_per_key = 0;  // The mean right size.
  double misses = 0;
  double wasted_reads = 0;
};

struct BudgetFile {
  std::string database;
  std::string column_family;
  int level = 0;
  uint64_t file_number = 0;
  double bits_per_key = 0;
  double right_bits_per_key = 0;
};

struct BudgetReport {
  uint64_t budget_bytes = 0;  // For the keys that there are now.
  uint64_t used_bytes = 0;    // By the filters of all live files.
  // The part of `used_bytes` in files that were not written under this spec.
  uint64_t earlier_bytes = 0;
  // About how many recent lookups the estimates rest on. With few or none, they
  // come from the files' present sizes, or assume uniform misses.
  uint64_t lookups = 0;

  std::vector<BudgetLevel> levels;  // By database, family and level.
  // Up to 16 files that are at least one bit per key from their right size, the
  // worst first.
  std::vector<BudgetFile> worst_files;
  std::vector<std::string> warnings;  // Empty if all is well.
};

// Reports on the whole budget. `db` must use the budget, and its files are
// examined now. The figures for other databases date from their last flush,
// compaction or report.
rocksdb::Status GetBudgetReport(FilterBudget& budget, rocksdb::DB& db,
                                BudgetReport* report);

// Rewrites the files of `families` whose filters are furthest from their right
// size, up to `max_bytes` of files, and returns when that is done. Each file is
// compacted alone, within its level. Empty `families` means the default one.
// Pass all of them where you can: filters in one family may have to shrink
// before those in another can grow.
rocksdb::Status RewriteWorstFiles(
    FilterBudget& budget, rocksdb::DB& db,
    const std::vector<rocksdb::ColumnFamilyHandle*>& families,
    uint64_t max_bytes, uint64_t* rewritten_bytes = nullptr);

}  // namespace bloomline

#pragma GCC visibility pop

#endif  // BLOOMLINE_ROCKSDB_BUDGET_H_
