#ifndef BLOOMLINE_BENCH_WORKLOADS_LIVE_DATABASE_H_
#define BLOOMLINE_BENCH_WORKLOADS_LIVE_DATABASE_H_

#include <rocksdb/db.h>

#include <algorithm>
#include <memory>
#include <string_view>
#include <vector>

#include "engine/database_options.h"
#include "subjects/key_set.h"
#include "subjects/policies.h"
#include "support/progress.h"
#include "support/work_folder.h"
#include "workloads/workloads.h"

namespace bloomline::bench {

// One workload, for each of several policies.
struct WorkloadRun {
  template <typename Work>
  void ForEachPolicy(const Work& work) const {
    for (const Policy& policy : policies) {
      ShowProgress(std::string(workload.summary) + ": running " + policy.spec);
      Under(policy, [&] { work(policy); });
    }
  }

  const Workload& workload;
  const std::vector<Policy>& policies;
  const KeySet& keys;
  const DatabaseOptions& options;
};

// The database of a Workload. Its compactions are RocksDB's own, but each ends
// before the next write or lookup, so that counts repeat.
class LiveDatabase {
 public:
  static constexpr size_t kOverlappingFiles = 20;

  struct Filters {
    double bytes = 0;  // In memory; under a budget, with its bookkeeping.
    double stored_bytes = 0;
    double limit = 0;  // Of a budget.
    double keys = 0;   // In all files, so each version counts.
  };

  LiveDatabase(const Workload& workload, const Policy& policy,
               const KeySet& keys, const DatabaseOptions& options);
  ~LiveDatabase() { Close(); }

  // How many flushes it takes to write as many keys as there are. A small
  // database has fewer, rather than files too small to be realistic.
  size_t FlushesPerPass() const;

  // Like a new process, each opening has a new block cache and a new budget.
  void Open(bool is_read_only = false);
  void Close();
  void ReopenReadOnly() {
    Close();
    Open(/*is_read_only=*/true);
  }

  // Makes one file of these keys.
  void Write(const std::vector<uint32_t>& key_indexes);

  // The same by a flush, without waiting for compactions.
  void Flush(const std::vector<uint32_t>& key_indexes);

  // Ingests all keys in files that do not overlap. Returns their number.
  size_t IngestAdjacentFiles();

  void EmptyBlockCache();

  // Throws if the answer is not `is_present`.
  void Get(std::string_view key, bool is_present);

  bool has_budget() const { return budget_ != nullptr; }
  Filters MeasureFilters() const;
  size_t SortedRuns() const;
  rocksdb::Statistics& statistics() const { return *statistics_; }
  rocksdb::DB& db() const { return *db_; }

 private:
  rocksdb::Options Options() const;
  std::string WriteExternalFile(const std::vector<uint32_t>& key_indexes,
                                const rocksdb::Options& options) const;
  void LimitFifoFiles();
  uint64_t DataBytes() const;

  const Workload& workload_;
  const Policy& policy_;
  const KeySet& keys_;
  const DatabaseOptions& options_;
  const WorkFolder folder_;
  const std::shared_ptr<rocksdb::Statistics> statistics_;
  std::shared_ptr<FilterBudget> budget_;
  std::unique_ptr<rocksdb::DB> db_;
  bool has_fifo_limit_ = false;
};

}  // namespace bloomline::bench

#endif  // BLOOMLINE_BENCH_WORKLOADS_LIVE_DATABASE_H_
