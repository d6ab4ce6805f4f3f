#ifndef BLOOMLINE_TESTS_ROCKSDB_SUPPORT_H_
#define BLOOMLINE_TESTS_ROCKSDB_SUPPORT_H_

#include <rocksdb/db.h>

#include <memory>
#include <string>
#include <vector>

#include "bloomline/internal/filter_bits.h"
#include "bloomline/rocksdb.h"
#include "bloomline/rocksdb_budget.h"
#include "bloomline/rocksdb_report.h"
#include "support/catch.h"

#if BLOOMLINE_ROCKSDB_SINCE(8, 0)
#include <rocksdb/advanced_cache.h>
#endif

namespace bloomline {

// Absent keys lie between present ones, so that only a filter can skip them.
std::string PresentKey(int i);
std::string AbsentKey(int i);

// Any policy by its option string, ours or RocksDB's. Null for "".
std::shared_ptr<const rocksdb::FilterPolicy> PolicyFor(const std::string& spec);

// Drives a policy's builder and reader without a database.
class Filters {
 public:
  explicit Filters(const std::string& spec);

  std::unique_ptr<rocksdb::FilterBitsBuilder> NewBuilder() const;
  std::unique_ptr<rocksdb::FilterBitsReader> NewReader(
      const rocksdb::Slice& block) const;

  // The block for the first `keys` present keys.
  std::string Build(int keys) const;

  // How many of the first `keys` keys of a kind `block` may contain.
  int CountMatches(const rocksdb::Slice& block, std::string (*key)(int),
                   int keys) const;

  std::vector<BuildCounters> Counters() const;

  rocksdb::BlockBasedTableOptions table;

 private:
  std::shared_ptr<const rocksdb::FilterPolicy> policy_;
};

void AddPresentKeys(rocksdb::FilterBitsBuilder& builder, int keys);
std::string FinishBlock(rocksdb::FilterBitsBuilder& builder);

// A database that compacts only when told to, in a folder that it removes.
class Database {
 public:
  Database();
  ~Database();

  // Opens or reopens it with `options`, `table`, and new statistics.
  void Open();
  void Open(const std::string& spec);
  void Open(const std::shared_ptr<FilterBudget>& budget);
  void OpenAsConfigured();  // With `options` alone.
  void Close() { db_.reset(); }

  void PartitionFilters(size_t partition_bytes);

  // Writes present keys `first`, `first + step`, ... below `end` as one file.
  void AddFile(int first, int end, int step = 1);

  // Rewrites the files of `from_level` into `to_level`.
  void Compact(int from_level, int to_level);

  void AwaitCompactions();

  // Requires that Get and MultiGet find every `step`-th of the first `keys`
  // present keys, and no absent one. Returns the share of filter probes for the
  // absent ones that passed, or 1 if there was no probe.
  double CheckReads(int keys, int step = 1);

  FilterReport Report();

  rocksdb::DB* operator->() { return db_.get(); }
  rocksdb::DB& operator*() { return *db_; }
  const std::string& path() const { return path_; }

  rocksdb::Options options;
  rocksdb::BlockBasedTableOptions table;
  bool read_only = false;
  std::string primary_path;  // If set, it opens as a secondary instance.

 private:
  int CountFound(std::string (*key)(int), int keys, int step);

  std::string path_;
  std::unique_ptr<rocksdb::DB> db_;
};

}  // namespace bloomline

#endif  // BLOOMLINE_TESTS_ROCKSDB_SUPPORT_H_
