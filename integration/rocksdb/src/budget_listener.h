#ifndef BLOOMLINE_ROCKSDB_SRC_BUDGET_LISTENER_H_
#define BLOOMLINE_ROCKSDB_SRC_BUDGET_LISTENER_H_

#include <rocksdb/listener.h>

#include <memory>
#include <utility>

#include "block_sizer.h"
#include "filter_budget.h"

namespace bloomline::internal {

// Tells a budget when a database's files change. Its Name() stays empty, which
// keeps it out of the OPTIONS file. A family that `watches` does not name joins
// the budget when it first writes a file.
class BudgetListener : public rocksdb::EventListener {
 public:
  using Watches = FilterBudget::Watches;

  BudgetListener(std::shared_ptr<FilterBudget> budget, Watches watches)
      : budget_(std::move(budget)), watches_(std::move(watches)) {}

  const char* NickName() const override { return kClassName(); }
  static const char* kClassName() { return "bloomline.budget"; }

  const FilterBudget* budget() const { return budget_.get(); }
  const Watches& watches() const { return watches_; }

  void OnFlushBegin(rocksdb::DB* db,
                    const rocksdb::FlushJobInfo& /*job*/) override {
    PrepareForJob(*db, 0);
  }
  void OnFlushCompleted(rocksdb::DB* db,
                        const rocksdb::FlushJobInfo& /*job*/) override {
    NoteChanges(*db, 1);
  }
  void OnCompactionBegin(rocksdb::DB* db,
                         const rocksdb::CompactionJobInfo& job) override {
    PrepareForJob(*db, job.input_files.size());
  }
  void OnCompactionCompleted(rocksdb::DB* db,
                             const rocksdb::CompactionJobInfo& job) override {
    NoteChanges(*db, job.input_files.size());
  }
  void OnExternalFileIngested(
      rocksdb::DB* db,
      const rocksdb::ExternalFileIngestionInfo& /*file*/) override {
    NoteChanges(*db, 1);
  }

  void OnTableFileCreationStarted(
      const rocksdb::TableFileCreationBriefInfo& file) override {
    Quietly([&] { BlockSizer::SetDatabaseOfThread(file.db_name); });
  }
  void OnTableFileCreated(
      const rocksdb::TableFileCreationInfo& /*file*/) override {
    BlockSizer::SetDatabaseOfThread("");
  }

  // RocksDB has no event for closing a database. But a closing database deletes
  // its own handle of the default column family, so we watch for that.
  void OnColumnFamilyHandleDeletionStarted(
      rocksdb::ColumnFamilyHandle* handle) override {
    Quietly([&] { budget_->Close(handle); });
  }

 private:
  // Swallows exceptions, because none may reach RocksDB. The budget then keeps
  // its earlier estimates.
  template <typename Work>
  static void Quietly(const Work& work) noexcept try {
    work();
  } catch (...) {
  }

  void PrepareForJob(rocksdb::DB& db, size_t input_files) const {
    Quietly([&] {
      budget_->Open(db, watches_);
      budget_->PrepareForJob(db, input_files);
    });
  }

  void NoteChanges(rocksdb::DB& db, size_t files) const {
    Quietly([&] {
      budget_->Open(db, watches_);
      budget_->NoteChanges(db, files);
    });
  }

  const std::shared_ptr<FilterBudget> budget_;
  const Watches watches_;
};

// Null unless `listener` serves `budget`.
inline const BudgetListener* AsListenerOf(
    const FilterBudget& budget,
    const std::shared_ptr<rocksdb::EventListener>& listener) {
  const auto* ours =
      listener ? listener->CheckedCast<BudgetListener>() : nullptr;
  return ours != nullptr && ours->budget() == &budget ? ours : nullptr;
}

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_BUDGET_LISTENER_H_
