#ifndef BLOOMLINE_BENCH_LIVE_DATABASE_H_
#define BLOOMLINE_BENCH_LIVE_DATABASE_H_

#include <rocksdb/db.h>

#include <algorithm>
#include <memory>
#include <string_view>
#include <vector>

#include "database_run.h"
#include "scratch_folder.h"
#include "slow_reads.h"
#include "workloads.h"

namespace bloomline::bench {

// The database of a Workload. Its compactions are RocksDB's own, but each ends
// before the next write or lookup, so that counts repeat.
class LiveDatabase {
 public:
  static constexpr size_t kOverlappingFiles = 20;

  // How many flushes it takes to write as many keys as there are. A small
  // database has fewer, rather than files too small to be realistic.
  static size_t FlushesPerPass(size_t keys) {
    return std::clamp<size_t>(keys / 3333, 1, 300);
  }

  struct Filters {
    double bytes = 0;
    double keys = 0;  // In all files, so each version counts.
  };

  LiveDatabase(const Workload& workload, const Policy& policy,
               const KeySet& keys, const DatabaseOptions& options);
  ~LiveDatabase();

  // Makes one file of these keys in each family that has some of them.
  void Write(const std::vector<uint32_t>& key_indexes);

  // Looks `key` up in the family of the key at `index`. Throws if the answer is
  // not `is_present`.
  void Get(size_t index, std::string_view key, bool is_present);

  // Lets a budget rewrite up to a quarter of the data. Returns the share of the
  // data that it did rewrite, which is 0 under any other policy.
  double RewriteWorst();

  bool has_budget() const { return budget_ != nullptr; }
  Filters MeasureFilters() const;
  size_t SortedRuns() const;  // Of the largest family.
  rocksdb::Statistics& statistics() const { return *statistics_; }
  SlowReads& reads() const { return *reads_; }

 private:
  rocksdb::Options Options(const Policy& policy) const;
  rocksdb::ColumnFamilyHandle* FamilyOf(size_t index) const;
  void Ingest(const std::vector<uint32_t>& key_indexes);
  void LimitFifoFiles();
  uint64_t DataBytes() const;

  const Workload& workload_;
  const KeySet& keys_;
  const DatabaseOptions& options_;
  const ScratchFolder folder_;
  const std::shared_ptr<rocksdb::Statistics> statistics_;
  const std::shared_ptr<SlowReads> reads_ = std::make_shared<SlowReads>();
  const std::unique_ptr<rocksdb::Env> env_;
  const std::shared_ptr<FilterBudget> budget_;
  std::unique_ptr<rocksdb::DB> db_;
  std::vector<rocksdb::ColumnFamilyHandle*> families_;
  bool has_fifo_limit_ = false;
};

}  // namespace bloomline::bench

#endif  // BLOOMLINE_BENCH_LIVE_DATABASE_H_
