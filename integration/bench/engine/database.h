#ifndef BLOOMLINE_BENCH_ENGINE_DATABASE_H_
#define BLOOMLINE_BENCH_ENGINE_DATABASE_H_

#include <rocksdb/db.h>

#include <memory>
#include <string>
#include <vector>

#include "engine/database_options.h"
#include "subjects/key_set.h"
#include "subjects/policies.h"
#include "support/report.h"
#include "support/work_folder.h"

namespace bloomline::bench {

// Half of it is noise, so LZ4 halves it.
void MakeValue(size_t key_index, size_t size, std::string* value);

// A RocksDB database that holds `keys`, with no work left in the background.
// Equal arguments give every policy the same writes and flushes.
class Database {
 public:
  Database(const Policy& policy, const KeySet& keys,
           const DatabaseOptions& options);

  rocksdb::DB& db() const { return *db_; }
  rocksdb::Statistics& statistics() const { return *statistics_; }

  size_t SortedRuns() const;
  uint64_t FilterBytes() const;
  double FlushCpuSeconds() const { return CpuSeconds("L0"); }
  double CompactionCpuSeconds() const {
    return CpuSeconds("Sum") - FlushCpuSeconds();
  }

 private:
  void LoadFiveRuns();
  void LoadLeveled();
  void WriteAndFlush(const std::vector<uint32_t>& key_indexes);
  void MoveLevelZeroTo(int level);
  double CpuSeconds(const std::string& level) const;

  const KeySet& keys_;
  const DatabaseOptions& options_;
  const WorkFolder folder_;
  const std::shared_ptr<rocksdb::Statistics> statistics_;
  const std::shared_ptr<FilterBudget> budget_;  // Null for another policy.
  std::unique_ptr<rocksdb::DB> db_;
};

// Adds the CPU time that flushes and compactions took for each key.
void AddBuildCpu(const Database& database, const std::string& subject,
                 Table* table);

}  // namespace bloomline::bench

#endif  // BLOOMLINE_BENCH_ENGINE_DATABASE_H_
