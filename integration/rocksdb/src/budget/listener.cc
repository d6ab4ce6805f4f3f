#include "budget/listener.h"

#include <rocksdb/convenience.h>
#include <rocksdb/db.h>
#include <rocksdb/utilities/object_registry.h>

#include <algorithm>
#include <new>

#include "budget/open_database.h"
#include "budget/table_factory.h"

namespace bloomline::internal {
namespace {

void FollowDatabase(rocksdb::DB& db) try {
  if (const auto database = OpenDatabase::Find(db)) {
    database->Follow(DatabaseSettings(db.GetDBOptions()));
    database->CheckIfLeft(db);
  }
} catch (const std::bad_alloc&) {
  // The next flush tries again.
}

}  // namespace

bool BudgetListener::IsIn(const rocksdb::DBOptions& options) {
  return std::any_of(options.listeners.begin(), options.listeners.end(),
                     [](const auto& listener) {
                       return listener && listener->IsInstanceOf(kClassName());
                     });
}

void BudgetListener::OnFlushCompleted(rocksdb::DB* db,
                                      const rocksdb::FlushJobInfo& /*flush*/) {
  FollowDatabase(*db);
}

void BudgetListener::OnCompactionCompleted(
    rocksdb::DB* db, const rocksdb::CompactionJobInfo& /*job*/) {
  FollowDatabase(*db);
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
  return EventListener::ConfigureOptions(config, options, unused);
}

}  // namespace bloomline::internal
