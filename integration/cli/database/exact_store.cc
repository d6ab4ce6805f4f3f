#include <rocksdb/cache.h>
#include <rocksdb/sst_file_writer.h>

#include <algorithm>
#include <memory_resource>
#include <unordered_set>

#include "bloomline/internal/temp_folder.h"
#include "database/database.h"
#include "database/rocksdb_support.h"

namespace bloomline::cli {
namespace {

constexpr size_t kBlockCacheBytes = size_t{64} << 20;
constexpr size_t kMaxRecentBytes = size_t{64} << 20;

// The keys that are not in a table yet. A hash set takes and finds them several
// times as fast as RocksDB's memtable, which keeps them in order.
class RecentKeys {
 public:
  RecentKeys() { set_.reserve(kMaxRecentBytes / kBytesPerEntry); }

  bool Contains(std::string_view key) const { return set_.count(key) > 0; }

  void Add(std::string_view key) {
    auto* const copy = static_cast<char*>(text_.allocate(key.size() + 1, 1));
    set_.insert(keys_.emplace_back(copy, key.copy(copy, key.size())));
    bytes_ += key.size() + kBytesPerEntry;
  }

  bool full() const { return bytes_ >= kMaxRecentBytes; }

  const std::vector<std::string_view>& Sort() {
    std::sort(keys_.begin(), keys_.end());
    return keys_;
  }

 private:
  static constexpr size_t kBytesPerEntry = 64;

  // Apart from the set's nodes, the text mostly stays in cache for the sort.
  std::pmr::monotonic_buffer_resource text_;
  std::pmr::monotonic_buffer_resource nodes_;
  std::pmr::unordered_set<std::string_view> set_{&nodes_};
  std::vector<std::string_view> keys_;
  size_t bytes_ = 0;
};

class RocksDbStore : public ExactStore {
 public:
  explicit RocksDbStore(const std::string& temp_dir)
      : folder_(temp_dir, "bloomline") {}

  bool Open() {
    subject_ = "the exact store in " + folder_.path();
    rocksdb::BlockBasedTableOptions table;
    table.block_cache = rocksdb::NewLRUCache(kBlockCacheBytes);
    if (!Check(UseFilter("bloomline.compact:10", &table), subject_)) {
      return false;
    }
    options_.table_factory.reset(rocksdb::NewBlockBasedTableFactory(table));
    options_.create_if_missing = true;
    options_.compression = rocksdb::kNoCompression;  // Each lookup would pay.
    options_.max_open_files = 512;

    const auto open = [&](auto* db) {
      return rocksdb::DB::Open(options_, folder_.path() + "/keys", db);
    };
    return Check(OpenDatabase(open, &db_), subject_);
  }

  bool Add(const std::vector<std::string_view>& keys,
           Answers* is_new) override {
    if (recent_->full() && !Check(MoveRecentToTable(), subject_)) return false;
    std::vector<size_t> places;
    std::vector<rocksdb::Slice> doubtful;
    for (size_t i = 0; i < keys.size(); ++i) {
      if ((*is_new)[i]) {
        recent_->Add(keys[i]);
      } else if (!recent_->Contains(keys[i])) {
        places.push_back(i);
        doubtful.emplace_back(keys[i]);
      }
    }
    std::vector<rocksdb::PinnableSlice> values(places.size());
    std::vector<rocksdb::Status> found(places.size());
    db_->MultiGet(read_options_, db_->DefaultColumnFamily(), places.size(),
                  doubtful.data(), values.data(), found.data());
    for (size_t j = 0; j < places.size(); ++j) {
      if (found[j].ok()) continue;
      if (!found[j].IsNotFound()) return Check(found[j], subject_);
      const size_t i = places[j];
      (*is_new)[i] = !recent_->Contains(keys[i]);  // It may repeat in a batch.
      if ((*is_new)[i]) recent_->Add(keys[i]);
    }
    return true;
  }

 private:
  rocksdb::Status MoveRecentToTable() {
    const std::string path = folder_.path() + "/recent.sst";
    rocksdb::SstFileWriter writer(rocksdb::EnvOptions(), options_, nullptr,
                                  /*invalidate_page_cache=*/false);
    rocksdb::Status status = writer.Open(path);
    for (std::string_view key : recent_->Sort()) {
      if (status.ok()) status = writer.Put(key, {});
    }
    if (status.ok()) status = writer.Finish();
    if (!status.ok()) return status;
    recent_ = std::make_unique<RecentKeys>();

    rocksdb::IngestExternalFileOptions ingest;
    ingest.move_files = true;
    return db_->IngestExternalFile({path}, ingest);
  }

  const internal::TempFolder folder_;
  std::unique_ptr<rocksdb::DB> db_;  // Closed before its folder is deleted.
  std::unique_ptr<RecentKeys> recent_ = std::make_unique<RecentKeys>();
  std::string subject_;
  rocksdb::Options options_;
  rocksdb::ReadOptions read_options_;
};

}  // namespace

std::unique_ptr<ExactStore> ExactStore::Create(const std::string& temp_dir) {
  auto store = std::make_unique<RocksDbStore>(temp_dir);
  if (!store->Open()) return nullptr;
  return store;
}

}  // namespace bloomline::cli
