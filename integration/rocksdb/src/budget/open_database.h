#ifndef BLOOMLINE_ROCKSDB_SRC_BUDGET_OPEN_DATABASE_H_
#define BLOOMLINE_ROCKSDB_SRC_BUDGET_OPEN_DATABASE_H_

#include <rocksdb/db.h>

#include <atomic>
#include <chrono>
#include <cstdint>
#include <memory>
#include <string>

#include "bloomline/rocksdb.h"
#include "memory/filter_pool.h"

namespace bloomline::internal {

// What a budget needs of a database's options. The defaults are for one whose
// options it has not seen.
struct DatabaseSettings {
  DatabaseSettings() = default;
  explicit DatabaseSettings(const rocksdb::DBOptions& options)
      : reopens_tables(options.max_open_files != -1),
        log_period_seconds(options.stats_dump_period_sec) {}

  bool reopens_tables = true;
  unsigned log_period_seconds = 600;  // 0 for never.
};

// One opening of a database, for as long as it has tables under any budget.
// Every call is thread-safe.
class OpenDatabase {
 public:
  // `session` is RocksDB's id for that opening, or empty for a lone SST file.
  static std::shared_ptr<OpenDatabase> Of(const std::string& session,
                                          const std::string& path,
                                          DatabaseSettings settings, Time now);
  // Null if `db` has no such table.
  static std::shared_ptr<OpenDatabase> Find(rocksdb::DB& db);

  OpenDatabase(std::string session, std::string path, DatabaseSettings settings,
               Time now);

  const std::string& session() const { return session_; }
  const std::string& path() const { return path_; }

  bool reopens_tables() const { return reopens_tables_ && !session_.empty(); }
  void Follow(DatabaseSettings settings);

  // True for one caller in each period.
  bool TakeTurnToLog(Time now);

  // Under a spec with "write:", the files with our filters only get fewer. Call
  // the second after each flush and compaction, to log when the last is gone.
  void StartLeaving() { is_leaving_ = true; }
  void CheckIfLeft(rocksdb::DB& db);
  bool MayHaveOurFilter(uint64_t file_number) const {
    return !has_left_ && file_number >= oldest_file_of_ours_;
  }

 private:
  const std::string session_;
  const std::string path_;
  std::atomic<bool> reopens_tables_{true};
  std::atomic<unsigned> log_period_seconds_{0};
  std::atomic<Time> logged_at_;

  std::atomic<bool> is_leaving_{false};
  std::atomic<bool> has_left_{false};
  // A file with our filter, and none with a lower number has one. 0 at first.
  std::atomic<uint64_t> oldest_file_of_ours_{0};
};

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_BUDGET_OPEN_DATABASE_H_
