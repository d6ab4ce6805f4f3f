#include "budget/listener.h"

#include <new>
#include <utility>

#include "budget/opening.h"

namespace bloomline::internal {
namespace {

thread_local std::string new_file_path;

}  // namespace

FileAccess::FileAccess(const rocksdb::DBOptions& options)
    : env(rocksdb::NewCompositeEnv(options.env->GetFileSystem())),
      use_direct_reads(options.use_direct_reads),
      reopens_tables(options.max_open_files != -1) {}

BudgetListener::BudgetListener(std::shared_ptr<FilterBudget> budget,
                               const rocksdb::DBOptions& options)
    : budget_(std::move(budget)),
      files_(std::make_shared<FileAccess>(options)) {}

BudgetListener* BudgetListener::Serving(
    const FilterBudget& budget,
    const std::shared_ptr<rocksdb::EventListener>& listener) {
  auto* const ours =
      listener ? listener->CheckedCast<BudgetListener>() : nullptr;
  return ours != nullptr && ours->budget_.get() == &budget ? ours : nullptr;
}

std::string BudgetListener::TakeNewFilePath() noexcept {
  return std::exchange(new_file_path, {});
}

void BudgetListener::Follow(const rocksdb::DBOptions& options) {
  auto files = std::make_shared<FileAccess>(options);
  const std::lock_guard<std::mutex> lock(mutex_);
  if (files_ == nullptr) return;
  const bool has_same_files =
      files->env->GetFileSystem() == files_->env->GetFileSystem();
  if (std::exchange(has_followed_, true) && !has_same_files) {
    // A read does not say which database it is for, and the other one's Env may
    // be destroyed at any time.
    files_ = nullptr;
  } else if (!has_same_files ||
             files->use_direct_reads != files_->use_direct_reads ||
             files->reopens_tables != files_->reopens_tables) {
    // Open tables share their records only while this object stays the same.
    files_ = std::move(files);
  }
}

// The first thing that RocksDB reads as it opens a table is that file's footer.
void BudgetListener::OnFileReadFinish(
    const rocksdb::FileOperationInfo& read) try {
  Opening* const opening = Opening::OfThisThread();
  if (opening == nullptr || opening->knows_path()) return;
  const std::lock_guard<std::mutex> lock(mutex_);
  if (files_ != nullptr) opening->SetPath(read.path, files_);
} catch (const std::bad_alloc&) {
  // Without its path, the table keeps its filter as it is stored.
}

void BudgetListener::OnTableFileCreationStarted(
    const rocksdb::TableFileCreationBriefInfo& file) try {
  const std::lock_guard<std::mutex> lock(mutex_);
  new_file_path = files_ != nullptr ? file.file_path : "";
} catch (const std::bad_alloc&) {
  new_file_path.clear();
}

}  // namespace bloomline::internal
