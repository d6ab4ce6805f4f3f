// A lookup without checksums must not leave a damaged filter for the others.

#include <rocksdb/cache.h>
#include <rocksdb/slice_transform.h>

#include "budget_support.h"

namespace bloomline {
namespace {

// Inverts `count` bytes of the database's only file, from where `start` says.
template <typename Start>
void CloseAndDamage(Database& db, size_t count, const Start& start) {
  rocksdb::TablePropertiesCollection tables;
  REQUIRE_OK(db->GetPropertiesOfAllTables(&tables));
  REQUIRE(tables.size() == 1);
  db.Close();
  const auto& [path, table] = *tables.begin();
  std::string bytes = ContentsOf(path);
  for (size_t i = 0; i < count; ++i)
    bytes.at(start(*table, bytes) + i) ^= '\xFF';
  std::ofstream(path, std::ios::binary | std::ios::in) << bytes;
}

TEST_CASE("A damaged filter is not loaded by lookups without checksums") {
  Database db;
  db.options.prefix_extractor.reset(rocksdb::NewCappedPrefixTransform(11));
  db.table.cache_index_and_filter_blocks = GENERATE(false, true);
  if (GENERATE(false, true)) db.PartitionFilters(4096);
  db.Open(NewBudget("bloomline.budget:8"));
  db.AddFile(0, kKeysPerFile);
  db.Compact(0, 6);
  CloseAndDamage(db, 1000, [](const auto& table, const std::string& /*bytes*/) {
    return table.data_size + 100;
  });
  db.table.block_cache = rocksdb::NewLRUCache(8 << 20);
  db.options.max_open_files = GENERATE(-1, 20);
  db.Open(NewBudget("bloomline.budget:8"));

  rocksdb::ReadOptions unchecked;
  unchecked.verify_checksums = false;
  const std::string key = PresentKey(5);
  rocksdb::PinnableSlice value;
  SECTION("Get") {
    REQUIRE_OK(db->Get(unchecked, db->DefaultColumnFamily(), key, &value));
  }
  SECTION("MultiGet") {
    const rocksdb::Slice slice = key;
    rocksdb::Status status;
    db->MultiGet(unchecked, db->DefaultColumnFamily(), 1, &slice, &value,
                 &status);
    REQUIRE_OK(status);
  }
  SECTION("Seek") {
    const std::unique_ptr<rocksdb::Iterator> rows(db->NewIterator(unchecked));
    rows->Seek(key);
    REQUIRE(rows->Valid());
  }
  MissIn(db, 0, 5000, unchecked);
  db.CheckReads(kKeysPerFile);
}

TEST_CASE("The lookup that loads a filter still skips its data's checksum") {
  Database db;
  db.table.cache_index_and_filter_blocks = true;
  db.Open(NewBudget("bloomline.budget:8"));
  db.AddFile(0, kKeysPerFile);
  db.Compact(0, 6);
  CloseAndDamage(db, 1, [](const auto& /*table*/, const std::string& bytes) {
    return bytes.find("value");
  });
  db.table.block_cache = rocksdb::NewLRUCache(8 << 20);
  db.Open(NewBudget("bloomline.budget:8"));

  rocksdb::ReadOptions read;
  read.fill_cache = read.verify_checksums = false;
  std::string value;
  REQUIRE_OK(db->Get(read, PresentKey(0), &value));
  CHECK(value.substr(1) == "alue");
  CHECK(db->Get({}, PresentKey(0), &value).IsCorruption());
  CHECK(MissIn(db, 0, 2000, read) < 0.02);
}

}  // namespace
}  // namespace bloomline
