#include <rocksdb/write_batch.h>

#include <algorithm>

#include "database.h"
#include "rocksdb_support.h"
#include "temp_folder.h"

namespace bloomline::cli {
namespace {

constexpr size_t kBlockCacheBytes = size_t{64} << 20;

class RocksDbStore : public ExactStore {
 public:
  bool Open(const std::string& temp_dir) {
    if (!folder_.Create(temp_dir)) return false;
    subject_ = "the exact store in " + folder_.path();
    rocksdb::BlockBasedTableOptions table;
    if (!Check(UseFilter("bloomline.auto:10", kBlockCacheBytes, &table),
               subject_)) {
      return false;
    }
    rocksdb::Options options;
    options.table_factory.reset(rocksdb::NewBlockBasedTableFactory(table));
    options.create_if_missing = true;
    // Nothing in the store outlives the command.
    options.avoid_flush_during_shutdown = true;
    write_options_.disableWAL = true;

    const auto open = [&](auto* db) {
      return rocksdb::DB::Open(options, folder_.path() + "/keys", db);
    };
    return Check(OpenDatabase(open, &db_), subject_);
  }

  bool Add(const std::vector<std::string_view>& keys,
           Answers* is_new) override {
    // A key that is certainly new comes before all its repeats, so it can be
    // written before any of them is looked up.
    certain_.clear();
    for (size_t i = 0; i < keys.size(); ++i) {
      if ((*is_new)[i]) certain_.push_back(keys[i]);
    }
    std::sort(certain_.begin(), certain_.end());  // Faster to insert.
    rocksdb::WriteBatch batch;
    for (std::string_view key : certain_) {
      if (!Check(batch.Put(key, {}), subject_)) return false;
    }
    if (!Check(db_->Write(write_options_, &batch), subject_)) return false;

    std::string value;
    for (size_t i = 0; i < keys.size(); ++i) {
      if ((*is_new)[i]) continue;
      rocksdb::Status status = db_->Get(read_options_, keys[i], &value);
      (*is_new)[i] = status.IsNotFound();
      if ((*is_new)[i]) status = db_->Put(write_options_, keys[i], {});
      if (!Check(status, subject_)) return false;
    }
    return true;
  }

 private:
  TempFolder folder_;
  std::unique_ptr<rocksdb::DB> db_;  // Closed before its folder is deleted.
  std::string subject_;
  rocksdb::ReadOptions read_options_;
  rocksdb::WriteOptions write_options_;
  std::vector<std::string_view> certain_;
};

}  // namespace

std::unique_ptr<ExactStore> ExactStore::Create(const std::string& temp_dir) {
  auto store = std::make_unique<RocksDbStore>();
  if (!store->Open(temp_dir)) return nullptr;
  return store;
}

}  // namespace bloomline::cli
