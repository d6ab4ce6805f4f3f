#include "budget/listener.h"

#include <rocksdb/convenience.h>
#include <rocksdb/db.h>
#include <rocksdb/utilities/object_registry.h>

#include <map>
#include <new>
#include <utility>

#include "budget/budget_table_factory.h"
#include "budget/opening.h"

namespace bloomline::internal {
namespace {

thread_local std::string new_file_path;

std::mutex logs_mutex;
std::map<std::string, std::weak_ptr<rocksdb::Logger>>& LogsByFolder() {
  static auto* const logs =
      new std::map<std::string, std::weak_ptr<rocksdb::Logger>>;
  return *logs;
}

}  // namespace

FileAccess::FileAccess(const rocksdb::DBOptions& options)
    : env(rocksdb::NewCompositeEnv(options.env->GetFileSystem())),
      use_direct_reads(options.use_direct_reads),
      reopens_tables(options.max_open_files != -1) {}

BudgetListener* BudgetListener::Of(
    const std::shared_ptr<rocksdb::EventListener>& listener) {
  return listener ? listener->CheckedCast<BudgetListener>() : nullptr;
}

BudgetListener* BudgetListener::In(const rocksdb::DBOptions& options) {
  for (const auto& listener : options.listeners) {
    if (BudgetListener* const ours = Of(listener)) return ours;
  }
  return nullptr;
}

std::shared_ptr<rocksdb::Logger> BudgetListener::LogOf(
    const std::string& folder) {
  const std::lock_guard lock(logs_mutex);
  const auto found = LogsByFolder().find(folder);
  return found != LogsByFolder().end() ? found->second.lock() : nullptr;
}

std::string BudgetListener::TakeNewFilePath() noexcept {
  return std::exchange(new_file_path, {});
}

void BudgetListener::Follow(const rocksdb::DBOptions& options) {
  auto files = std::make_shared<FileAccess>(options);
  const std::lock_guard lock(mutex_);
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

// An OPTIONS file calls our table factory by the stock name, so that stock
// RocksDB can still load the file. The listeners come first in it, so this one
// has that name give our factory for the rest of the loading. RocksDB 7 makes
// its own without asking the registry.
rocksdb::Status BudgetListener::ConfigureOptions(
    const rocksdb::ConfigOptions& config,
    const std::unordered_map<std::string, std::string>& options,
    std::unordered_map<std::string, std::string>* unused) {
  config.registry->AddLibrary(kClassName())
      ->AddFactory<rocksdb::TableFactory>(
          rocksdb::TableFactory::kBlockBasedTableName(),
          [](const std::string& /*name*/,
             std::unique_ptr<rocksdb::TableFactory>* factory,
             std::string* /*error*/) {
            *factory = NewBudgetTableFactory(nullptr);
            return factory->get();
          });
  rocksdb::DBOptions database;
  database.env = config.env;
  const std::lock_guard lock(mutex_);
  if (!has_followed_) files_ = std::make_shared<FileAccess>(database);
  return EventListener::ConfigureOptions(config, options, unused);
}

// The first thing that RocksDB reads as it opens a table is that file's footer.
void BudgetListener::OnFileReadFinish(
    const rocksdb::FileOperationInfo& read) try {
  Opening* const opening = Opening::OfThisThread();
  if (opening == nullptr || opening->knows_path()) return;
  const std::lock_guard lock(mutex_);
  if (files_ != nullptr) opening->SetPath(read.path, files_);
} catch (const std::bad_alloc&) {
  // Without its path, the table keeps its filter as it is stored.
}

void BudgetListener::OnTableFileCreationStarted(
    const rocksdb::TableFileCreationBriefInfo& file) try {
  const std::lock_guard lock(mutex_);
  new_file_path = files_ != nullptr ? file.file_path : "";
} catch (const std::bad_alloc&) {
  new_file_path.clear();
}

// RocksDB makes a database's log as it opens, and this is the first call that
// leads to it.
void BudgetListener::OnFlushCompleted(rocksdb::DB* db,
                                      const rocksdb::FlushJobInfo& flush) try {
  const std::string folder =
      flush.file_path.substr(0, flush.file_path.rfind('/'));
  const std::shared_ptr<rocksdb::Logger> log = db->GetDBOptions().info_log;
  if (LogOf(folder) == log) return;
  const std::lock_guard lock(logs_mutex);
  auto& logs = LogsByFolder();
  for (auto it = logs.begin(); it != logs.end();) {
    it = it->second.expired() ? logs.erase(it) : std::next(it);
  }
  logs[folder] = log;
} catch (const std::bad_alloc&) {
  // The next flush tries again.
}

}  // namespace bloomline::internal
