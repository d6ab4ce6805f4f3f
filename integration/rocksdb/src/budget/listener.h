#ifndef BLOOMLINE_ROCKSDB_SRC_BUDGET_LISTENER_H_
#define BLOOMLINE_ROCKSDB_SRC_BUDGET_LISTENER_H_

#include <rocksdb/env.h>
#include <rocksdb/listener.h>
#include <rocksdb/options.h>

#include <memory>
#include <mutex>
#include <string>

#include "bloomline/rocksdb_budget.h"

namespace bloomline::internal {

// How to reach one database's files.
struct FileAccess {
  explicit FileAccess(const rocksdb::DBOptions& options);

  const std::unique_ptr<rocksdb::Env> env;
  const bool use_direct_reads;
  const bool reopens_tables;  // Whether max_open_files is limited.
};

// RocksDB shows a table factory no file names, so this listener passes them on.
// It hears of a file on the thread that is opening or writing it. Its Name()
// stays empty, which keeps it out of the OPTIONS file.
class BudgetListener : public rocksdb::EventListener {
 public:
  BudgetListener(std::shared_ptr<FilterBudget> budget,
                 const rocksdb::DBOptions& options);

  // Null unless `listener` is one of ours, and serves `budget`.
  static BudgetListener* Serving(
      const FilterBudget& budget,
      const std::shared_ptr<rocksdb::EventListener>& listener);

  // The path of the file that RocksDB is starting to write on this thread.
  // Empty if no listener serves its database, or after the first call.
  static std::string TakeNewFilePath() noexcept;

  // Call as a database opens, since its options may have changed meanwhile.
  void Follow(const rocksdb::DBOptions& options);

  const char* NickName() const override { return kClassName(); }
  static const char* kClassName() { return "bloomline.budget"; }

  bool ShouldBeNotifiedOnFileIO() override { return true; }
  void OnFileReadFinish(const rocksdb::FileOperationInfo& read) override;
  void OnTableFileCreationStarted(
      const rocksdb::TableFileCreationBriefInfo& file) override;

 private:
  const std::shared_ptr<FilterBudget> budget_;
  std::mutex mutex_;
  // Null once databases with different Envs have shared this listener.
  std::shared_ptr<const FileAccess> files_;
  bool has_followed_ = false;
};

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_BUDGET_LISTENER_H_
