#ifndef BLOOMLINE_ROCKSDB_SRC_BUDGET_LISTENER_H_
#define BLOOMLINE_ROCKSDB_SRC_BUDGET_LISTENER_H_

#include <rocksdb/env.h>
#include <rocksdb/listener.h>
#include <rocksdb/options.h>

#include <memory>
#include <mutex>
#include <string>
#include <unordered_map>

#include "bloomline/rocksdb.h"

namespace bloomline::internal {

// How to reach one database's files.
struct FileAccess {
  explicit FileAccess(const rocksdb::DBOptions& options);

  const std::unique_ptr<rocksdb::Env> env;
  const bool use_direct_reads;
  const bool reopens_tables;  // Whether max_open_files is limited.
};

// RocksDB shows a table factory no file names, so this listener passes them on.
// It hears of a file on the thread that is opening or writing it, and so serves
// any budget.
class BudgetListener : public rocksdb::EventListener {
 public:
  explicit BudgetListener(const rocksdb::DBOptions& options)
      : files_(std::make_shared<FileAccess>(options)) {}

  // Null unless `listener` is one of ours, or `options` has one.
  static BudgetListener* Of(
      const std::shared_ptr<rocksdb::EventListener>& listener);
  static BudgetListener* In(const rocksdb::DBOptions& options);

  // The log of the database that last flushed to `folder`, or null.
  static std::shared_ptr<rocksdb::Logger> LogOf(const std::string& folder);

  // The path of the file that RocksDB is starting to write on this thread.
  // Empty if no listener serves its database, or after the first call.
  static std::string TakeNewFilePath() noexcept;

  // Call as a database opens, since its options may have changed meanwhile.
  void Follow(const rocksdb::DBOptions& options);

  // The OPTIONS file holds this name. Stock RocksDB skips it.
  const char* Name() const override { return kClassName(); }
  static const char* kClassName() { return "bloomline"; }

  bool ShouldBeNotifiedOnFileIO() override { return true; }
  void OnFileReadFinish(const rocksdb::FileOperationInfo& read) override;
  void OnTableFileCreationStarted(
      const rocksdb::TableFileCreationBriefInfo& file) override;
  void OnFlushCompleted(rocksdb::DB* db,
                        const rocksdb::FlushJobInfo& flush) override;

 private:
  // RocksDB calls this when it has loaded the listener by name.
  rocksdb::Status ConfigureOptions(
      const rocksdb::ConfigOptions& config,
      const std::unordered_map<std::string, std::string>& options,
      std::unordered_map<std::string, std::string>* unused) override;

  std::mutex mutex_;
  // Null once databases with different Envs have shared this listener.
  std::shared_ptr<const FileAccess> files_;
  bool has_followed_ = false;
};

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_BUDGET_LISTENER_H_
