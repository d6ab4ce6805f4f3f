#include "budget/open_database.h"

#include <rocksdb/env.h>
#include <rocksdb/metadata.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "budget/weak_map.h"
#include "engine/filter_blocks.h"
#include "policy/spec.h"

namespace bloomline::internal {
namespace {

struct DatabaseRegistry {
  // Never destroyed, as RocksDB's threads may still run during exit().
  static DatabaseRegistry& Get() {
    static auto* const registry = new DatabaseRegistry;
    return *registry;
  }

  Mutex mutex;
  WeakMap<std::string, OpenDatabase> by_session BLOOMLINE_GUARDED_BY(mutex);
};

}  // namespace

std::shared_ptr<OpenDatabase> OpenDatabase::Of(const std::string& session,
                                               const std::string& path,
                                               DatabaseSettings settings,
                                               Time now) {
  DatabaseRegistry& registry = DatabaseRegistry::Get();
  const MutexLock lock(registry.mutex);
  return registry.by_session.FindOrMake(session, [&] {
    return std::make_shared<OpenDatabase>(session, path, settings, now);
  });
}

std::shared_ptr<OpenDatabase> OpenDatabase::Find(rocksdb::DB& db) {
  std::string session;
  if (!db.GetDbSessionId(session).ok()) return nullptr;
  DatabaseRegistry& registry = DatabaseRegistry::Get();
  const MutexLock lock(registry.mutex);
  return registry.by_session.Find(session);
}

OpenDatabase::OpenDatabase(std::string session, std::string path,
                           DatabaseSettings settings, Time now)
    : session_(std::move(session)), path_(std::move(path)), logged_at_(now) {
  Follow(settings);
}

void OpenDatabase::Follow(DatabaseSettings settings) {
  reopens_tables_ = settings.reopens_tables;
  log_period_seconds_ = settings.log_period_seconds;
}

bool OpenDatabase::TakeTurnToLog(Time now) {
  const std::chrono::seconds period(log_period_seconds_.load());
  Time last = logged_at_.load();
  return period.count() > 0 && now - last >= period &&
         logged_at_.compare_exchange_strong(last, now);
}

// Under max_open_files a file may never be opened, so this reads the files'
// properties itself: each at most once, in the order of their numbers.
void OpenDatabase::CheckIfLeft(rocksdb::DB& db) {
  if (!is_leaving_ || has_left_) return;
  std::vector<rocksdb::LiveFileMetaData> files;
  db.GetLiveFilesMetaData(&files);
  std::sort(files.begin(), files.end(), [](const auto& a, const auto& b) {
    return a.file_number < b.file_number;
  });
  const rocksdb::Options options = db.GetOptions();
  const uint64_t oldest = oldest_file_of_ours_;
  for (const rocksdb::LiveFileMetaData& file : files) {
    if (file.file_number < oldest) continue;
    if (file.file_number == oldest) return;
    std::shared_ptr<const rocksdb::TableProperties> properties;
    const std::string path = file.directory + "/" + file.relative_filename;
    // Another compaction may have deleted it, and will come here in its turn.
    if (!ReadFilterBlocks(options, path, nullptr, &properties).ok()) return;
    if (Spec::OfFilterIn(*properties)) {
      oldest_file_of_ours_ = file.file_number;
      return;
    }
  }
  if (has_left_.exchange(true)) return;
  rocksdb::Log(rocksdb::INFO_LEVEL, options.info_log,
               "Bloomline: no file has a Bloomline filter any more, so a stock "
               "policy can now take over at no cost");
}

}  // namespace bloomline::internal
