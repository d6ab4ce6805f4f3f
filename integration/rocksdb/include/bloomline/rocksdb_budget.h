#ifndef BLOOMLINE_ROCKSDB_BUDGET_H_
#define BLOOMLINE_ROCKSDB_BUDGET_H_

// One budget of filter memory, spent where lookups miss. Files store wide
// filters, and the database's own lookups, flushes and compactions resize their
// copies in memory. Every call is thread-safe. docs/budget.md has the method.
//
// UseFilter() in rocksdb.h is all that most programs need. This header has the
// report, and budgets that only chosen databases share.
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
// file gets, ",transform:NAME", and ",write:POLICY" for rolling back:
//
//   bloomline.budget          For each block cache, the share of it that gives
//                             the fewest reads. Without
//                             cache_index_and_filter_blocks, 7.5 bits per key.
//   bloomline.budget:5        An average of 5 bits per key, from 1 to 24.
//   bloomline.budget:512MiB   That much in all, in KiB, MiB, GiB or TiB.
rocksdb::Status NewFilterBudget(const std::string& spec,
                                std::shared_ptr<FilterBudget>* budget);

// The budget that UseFilter(), option strings and OPTIONS files give to all in
// this process who name the same size and floor as `spec`.
rocksdb::Status GetSharedBudget(const std::string& spec,
                                std::shared_ptr<FilterBudget>* budget);

// Puts the default column family under `budget`: sets its filter policy, wraps
// its table factory, turns optimize_filters_for_hits off, and adds an event
// listener. Call it after setting the table factory and the comparator. It
// refuses what UseFilter() does. After an error, `*options` is unchanged.
rocksdb::Status UseBudget(const std::shared_ptr<FilterBudget>& budget,
                          rocksdb::Options* options);

// The same for any column family. Open the database with `*db_options`.
rocksdb::Status UseBudget(const std::shared_ptr<FilterBudget>& budget,
                          rocksdb::DBOptions* db_options,
                          rocksdb::ColumnFamilyDescriptor* family);

// The open SST files at one level of one column family. `misses` and
// `wasted_reads` are estimates for the filters that can be resized, per recent
// lookup of the whole budget.
struct BudgetLevel {
  std::string database;
  std::string column_family;
  int level = 0;
  uint64_t files = 0;
  uint64_t keys = 0;
  double bits_per_key = 0;        // In memory.
  double right_bits_per_key = 0;  // What their misses earn.
  double misses = 0;
  double wasted_reads = 0;
};

// A file whose stored filter is stock, missing or too thin.
struct BudgetFile {
  std::string database;
  std::string column_family;
  int level = 0;
  uint64_t file_number = 0;
  double bits_per_key = 0;        // As stored.
  double right_bits_per_key = 0;  // What a rewrite would store.
};

struct BudgetReport {
  uint64_t budget_bytes = 0;  // For the keys that there are now.
  uint64_t used_bytes = 0;    // By all filters, with their bookkeeping.
  // The part of `used_bytes` that cannot be resized, such as stock filters. It
  // is counted as stored, and the budget does not limit it.
  uint64_t earlier_bytes = 0;
  uint64_t files = 0;          // Those that are open.
  uint64_t resized_files = 0;  // Of those, with a filter under the budget.
  // Those that stock RocksDB could not filter, as they have a filter of ours.
  // Under max_open_files, a closed file counts until it is known to have none.
  uint64_t bloomline_files = 0;

  // Estimates per recent lookup, and about how many lookups they rest on.
  double wasted_reads = 0;
  // The part of that in files whose filter is stock, missing or not loaded.
  double earlier_wasted_reads = 0;
  double wasted_reads_in_twice = 0;  // With twice the filters' memory.
  double wasted_reads_in_half = 0;
  double reloads = 0;  // Of filters that were read before.
  double reloaded_bytes = 0;
  uint64_t lookups = 0;

  // Seek filters take these bytes of the block cache, beside `used_bytes`.
  uint64_t seek_filter_bytes = 0;
  // Per recent seek, the files that were read and gave the scan no row, and
  // those that a seek filter has spared. They rest on about `seeks` seeks.
  double wasted_seek_reads = 0;
  double wasted_seek_reads_in_twice = 0;  // With twice `seek_filter_bytes`.
  double saved_seek_reads = 0;
  uint64_t seeks = 0;
  // A line for each column family that has had an iterator without them.
  std::vector<std::string> why_no_seek_filters;

  std::vector<BudgetLevel> levels;  // By database, family and level.
  // Up to 16 files of this database for RewriteWorstFiles(), the worst first.
  std::vector<BudgetFile> worst_files;
  std::vector<std::string> warnings;  // Empty if all is well.
};

// Reports on the whole budget. Without a number, that is all which shares a
// block cache with `db`. It reads no file and changes nothing. `db` must use
// the budget. A file of another database is listed at the level where it was
// opened.
rocksdb::Status GetBudgetReport(FilterBudget& budget, rocksdb::DB& db,
                                BudgetReport* report);

// The same for the budget of the default column family.
rocksdb::Status GetBudgetReport(rocksdb::DB& db, BudgetReport* report);

// Rewrites the files of `families` whose stored filter is stock, missing or too
// thin, or under ",write:POLICY" is ours. It starts with the most read, and
// returns when all are done. It takes at most
// `max_bytes` of files, and keeps each at its level. Empty `families` means the
// default one.
//
// It leaves alone what a rewrite could harm: all files under FIFO compaction,
// and before RocksDB 10.8 those whose temperature would change.
rocksdb::Status RewriteWorstFiles(
    FilterBudget& budget, rocksdb::DB& db,
    const std::vector<rocksdb::ColumnFamilyHandle*>& families,
    uint64_t max_bytes, uint64_t* rewritten_bytes = nullptr);

}  // namespace bloomline

#pragma GCC visibility pop

#endif  // BLOOMLINE_ROCKSDB_BUDGET_H_
