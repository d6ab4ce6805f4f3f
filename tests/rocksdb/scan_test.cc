#include <rocksdb/convenience.h>
#include <rocksdb/slice_transform.h>
#include <rocksdb/sst_file_writer.h>
#include <rocksdb/statistics.h>
#include <rocksdb/utilities/object_registry.h>
#include <rocksdb/utilities/options_util.h>

#include <utility>

#include "bloomline/internal/scan_properties.h"
#include "bloomline/rocksdb_scan.h"
#include "budget_support.h"
#include "support/failing_new.h"
#include "support/timestamps.h"

namespace bloomline {
namespace {

// PresentKey() has 10 bytes, so this rule stores tens of keys and single ones.
constexpr char kKeyRule[] = "lengths:9+10,rate:0.001%";

std::string KeysOf(const std::unique_ptr<rocksdb::Iterator>& row) {
  std::string keys;
  for (row->SeekToFirst(); row->Valid(); row->Next()) {
    keys += row->key().ToString() + " ";
  }
  REQUIRE_OK(row->status());
  return keys;
}

std::string WithPrefix(Database& db, const std::string& prefix,
                       const rocksdb::ReadOptions& options = {}) {
  return KeysOf(NewPrefixIterator(&*db, options, nullptr, prefix));
}

// Since the last call.
uint64_t BlocksTouched(Database& db) {
  rocksdb::Statistics& counts = *db.options.statistics;
  return counts.getAndResetTickerCount(rocksdb::BLOCK_CACHE_DATA_HIT) +
         counts.getAndResetTickerCount(rocksdb::BLOCK_CACHE_DATA_MISS);
}

// File i holds the keys i, i + 4, i + 8, ..., and no file has key 3.
void AddThreeFiles(Database& db) {
  for (int file = 0; file < 3; ++file) db.AddFile(file, 100, 4);
}

uint64_t FilesWithScanFilter(Database& db) {
  uint64_t files = 0;
  for (const FileGroup& group : db.Report().groups) {
    files += group.scan_filter_files;
    CHECK((group.scan_filter_bytes > 0) == (group.scan_filter_files > 0));
  }
  return files;
}

TEST_CASE("A scan reads only the files that have its rows") {
  Database db;
  REQUIRE_OK(UseScanFilter(kKeyRule, &db.options));
  db.Open(
      GENERATE(as<std::string>(), "", "bloomfilter:10", "bloomline.auto:10"));
  AddThreeFiles(db);
  CHECK(FilesWithScanFilter(db) == 3);

  BlocksTouched(db);
  CHECK(WithPrefix(db, PresentKey(3)).empty());
  CHECK(BlocksTouched(db) == 0);
  CHECK(WithPrefix(db, PresentKey(5)) == "key1000005 ");
  CHECK(BlocksTouched(db) == 1);
  CHECK(KeysOf(NewRangeIterator(&*db, {}, db->DefaultColumnFamily(),
                                PresentKey(2), PresentKey(5))) ==
        "key1000002 key1000004 ");
  CHECK(BlocksTouched(db) == 2);
  CHECK(WithPrefix(db, "").size() == 75 * 11);
}

TEST_CASE("Files without a scan filter, or with another rule, are read") {
  Database db;
  db.Open();
  db.AddFile(0, 100, 4);
  REQUIRE_OK(UseScanFilter("delimiter:0", &db.options));
  db.Open();
  db.AddFile(1, 100, 4);
  REQUIRE_OK(UseScanFilter(kKeyRule, &db.options));
  CHECK(db.options.table_properties_collector_factories.size() == 1);
  db.Open();
  db.AddFile(2, 100, 4);
  CHECK(FilesWithScanFilter(db) == 2);

  db.options.table_properties_collector_factories.clear();
  db.read_only = true;
  db.Open();
  db.CheckReads(3);
  CHECK(WithPrefix(db, "key100001") ==
        "key1000010 key1000012 key1000013 key1000014 key1000016 key1000017 "
        "key1000018 ");
}

TEST_CASE("The deletions of files that a scan could skip still apply") {
  Database db;
  REQUIRE_OK(UseScanFilter(kKeyRule, &db.options));
  db.Open();
  db.AddFile(0, 10);
  REQUIRE_OK(db->Delete({}, PresentKey(1)));
  REQUIRE_OK(db->Flush({}));
  REQUIRE_OK(db->DeleteRange({}, db->DefaultColumnFamily(), "key1000003", "z"));
  db.AddFile(50, 51);
  CHECK(WithPrefix(db, "key100000") == "key1000000 key1000002 ");
}

TEST_CASE("A scan keeps its own bounds, and the caller's") {
  Database db;
  db.options.prefix_extractor.reset(rocksdb::NewFixedPrefixTransform(10));
  REQUIRE_OK(UseScanFilter(kKeyRule, &db.options));
  db.Open("bloomfilter:10");
  AddThreeFiles(db);

  rocksdb::ReadOptions options;
  options.prefix_same_as_start = true;
  std::string prefix = "key100001";
  auto row = NewPrefixIterator(&*db, options, nullptr, prefix);
  prefix.assign(prefix.size(), 'x');
  row->Seek("a");
  CHECK(row->key().ToString() == PresentKey(10));
  row->Prev();
  CHECK_FALSE(row->Valid());
  row->SeekForPrev("z");
  CHECK(row->key().ToString() == PresentKey(18));
  row->Seek(PresentKey(20));
  CHECK_FALSE(row->Valid());
  db.AddFile(19, 21);
  REQUIRE_OK(row->Refresh());
  row->SeekToLast();
  CHECK(row->key().ToString() == PresentKey(19));

  const rocksdb::Slice low = "key1000013";
  const rocksdb::Slice high = "key1000017";
  options.iterate_lower_bound = &low;
  options.iterate_upper_bound = &high;
  CHECK(WithPrefix(db, "key100001", options) ==
        "key1000013 key1000014 key1000016 ");
  CHECK(WithPrefix(db, "key100002", options).empty());
  options.table_filter = [](const rocksdb::TableProperties&) { return false; };
  CHECK(WithPrefix(db, "key100001", options).empty());
}

TEST_CASE("A backward scan does not walk through a level's earlier files") {
  Database db;
  REQUIRE_OK(UseScanFilter(kKeyRule, &db.options));
  db.Open();
  for (int first = 0; first < 200; first += 10) {
    db.AddFile(first, first + 10, 2);
    db.Compact(0, 1);
  }
  int files_read = 0;
  rocksdb::ReadOptions options;
  options.table_filter = [&](const rocksdb::TableProperties&) {
    ++files_read;
    return true;
  };
  const auto row = NewPrefixIterator(&*db, options, nullptr, PresentKey(195));
  row->SeekToLast();
  CHECK_FALSE(row->Valid());
  CHECK(files_read == 1);  // The one before the skipped file ends the search.
}

TEST_CASE("Scan filters leave timestamps out of keys") {
  Database db;
  const bool is_set_too_late = GENERATE(false, true);
  if (is_set_too_late) REQUIRE_OK(UseScanFilter("lengths:4", &db.options));
  db.options.comparator = rocksdb::BytewiseComparatorWithU64Ts();
  if (!is_set_too_late) REQUIRE_OK(UseScanFilter("lengths:4", &db.options));
#if BLOOMLINE_ROCKSDB_SINCE(9, 0)
  db.options.persist_user_defined_timestamps = GENERATE(true, false);
  db.options.allow_concurrent_memtable_write = false;
#endif
  db.Open();
  const std::string now = Timestamp(77);
  for (const char* key : {"a", "zzzz"}) REQUIRE_OK(db->Put({}, key, now, ""));
  REQUIRE_OK(db->Flush({}));
  CHECK(FilesWithScanFilter(db) == (is_set_too_late ? 0 : 1));

  const std::string later = Timestamp(99);
  const rocksdb::Slice as_of = later;
  rocksdb::ReadOptions options;
  options.timestamp = &as_of;
  CHECK(KeysOf(NewRangeIterator(&*db, options, nullptr, "a",
                                std::string("a\0\0\1", 4))) == "a ");
  BlocksTouched(db);
  CHECK(WithPrefix(db, "bbbb", options).empty());
  CHECK(BlocksTouched(db) == (is_set_too_late ? 1 : 0));
}

TEST_CASE("An ingested file has a scan filter if its writer had the rule") {
  Database db;
  REQUIRE_OK(UseScanFilter(kKeyRule, &db.options));
  db.Open();
  rocksdb::SstFileWriter writer({}, db.options);
  const std::string path = db.path() + "/external";
  REQUIRE_OK(writer.Open(path));
  REQUIRE_OK(writer.Put(PresentKey(1), ""));
  REQUIRE_OK(writer.Finish());
  REQUIRE_OK(db->IngestExternalFile({path}, {}));
  CHECK(FilesWithScanFilter(db) == 1);
  CHECK(WithPrefix(db, PresentKey(1)) == "key1000001 ");
}

TEST_CASE("A bad scan rule or another comparator is refused by name") {
  Database db;
  const rocksdb::Status bad_rule = UseScanFilter("lengths:10+8", &db.options);
  CHECK(bad_rule.IsInvalidArgument());
  CHECK_THAT(bad_rule.ToString(), HasSubstring("'lengths:10+8': a scan rule"));

  db.options.comparator = rocksdb::ReverseBytewiseComparator();
  const std::string name = db.options.comparator->Name();
  const rocksdb::Status bad_order = UseScanFilter(kKeyRule, &db.options);
  CHECK(bad_order.IsNotSupported());
  CHECK_THAT(bad_order.ToString(), HasSubstring(name));
  CHECK(db.options.table_properties_collector_factories.empty());

  db.Open();
  const auto row = NewPrefixIterator(&*db, {}, nullptr, "a");
  row->SeekToFirst();
  CHECK_FALSE(row->Valid());
  CHECK_THAT(row->status().ToString(), HasSubstring(name));
}

#if BLOOMLINE_ROCKSDB_SINCE(11, 2)
TEST_CASE("Where RocksDB forbids skipping files, scans read them all") {
  Database db;
  REQUIRE_OK(UseScanFilter(kKeyRule, &db.options));
  db.Open();
  AddThreeFiles(db);
  REQUIRE_OK(db->SetOptions({{"min_tombstones_for_range_conversion", "8"}}));
  CHECK(WithPrefix(db, PresentKey(5)) == "key1000005 ");

  db.options.min_tombstones_for_range_conversion = 8;
  CHECK_THAT(UseScanFilter(kKeyRule, &db.options).ToString(),
             HasSubstring("min_tombstones_for_range_conversion"));
}
#endif

TEST_CASE("The OPTIONS file brings a scan rule back") {
  Database db;
  REQUIRE_OK(UseScanFilter("delimiter:;,rate:2%", &db.options));
  const std::string name =
      db.options.table_properties_collector_factories.at(0)->Name();
  // Later releases must read this name.
  CHECK(name == "bloomline.scan.64656C696D697465723A3B2C726174653A3225");
  db.Open();
  db.Close();

  rocksdb::ConfigOptions config;
  rocksdb::DBOptions unused;
  std::vector<rocksdb::ColumnFamilyDescriptor> families;
  REQUIRE_OK(rocksdb::LoadLatestOptions(config, db.path(), &unused, &families));
  const auto& loaded =
      families.at(0).options.table_properties_collector_factories;
  REQUIRE(loaded.size() == 1);
  CHECK(loaded[0]->Name() == name);

  // As in a process without Bloomline.
  config.registry = std::make_shared<rocksdb::ObjectRegistry>(
      std::make_shared<rocksdb::ObjectLibrary>("empty"));
  rocksdb::ColumnFamilyOptions stock;
  REQUIRE_OK(rocksdb::GetColumnFamilyOptionsFromString(
      config, {}, "table_properties_collectors=" + name, &stock));
  CHECK(stock.table_properties_collector_factories.empty());
}

TEST_CASE(
    "A damaged scan filter loses no row, even without RocksDB's checksums") {
  Database db;
  db.table.checksum = rocksdb::kNoChecksum;
  REQUIRE_OK(UseScanFilter("lengths:10,rate:1%", &db.options));
  db.Open();
  constexpr int kRows = 150;
  db.AddFile(0, kRows);
  rocksdb::TablePropertiesCollection tables;
  REQUIRE_OK(db->GetPropertiesOfAllTables(&tables));
  const std::string path = tables.begin()->first;
  const std::string filter(internal::ScanFilterOf(*tables.begin()->second));
  const std::string sound = ContentsOf(path);
  const size_t start = sound.find(filter);
  REQUIRE(start != std::string::npos);

  db.read_only = true;
  for (size_t byte = 0; byte < filter.size(); byte += 5) {
    db.Close();
    std::string damaged = sound;
    damaged[start + byte] = static_cast<char>(~damaged[start + byte]);
    std::ofstream(path, std::ios::binary) << damaged;
    db.Open();
    int rows = 0;
    for (int i = 0; i < kRows; ++i)
      rows += !WithPrefix(db, PresentKey(i)).empty();
    REQUIRE(rows == kRows);
  }
}

TEST_CASE("A listener gets the scan filter that the file has") {
  struct Witness : rocksdb::EventListener {
    void OnTableFileCreated(
        const rocksdb::TableFileCreationInfo& file) override {
      filter = internal::ScanFilterOf(file.table_properties);
    }
    std::string filter;
  };
  const auto witness = std::make_shared<Witness>();
  Database db;
  db.options.listeners.push_back(witness);
  REQUIRE_OK(UseScanFilter(kKeyRule, &db.options));
  db.Open();
  db.AddFile(0, 100);
  rocksdb::TablePropertiesCollection tables;
  REQUIRE_OK(db->GetPropertiesOfAllTables(&tables));
  CHECK(witness->filter.size() > 100);
  CHECK((witness->filter == internal::ScanFilterOf(*tables.begin()->second)));
}

TEST_CASE("Deciding on a file allocates nothing") {
  Database db;
  REQUIRE_OK(UseScanFilter(kKeyRule, &db.options));
  db.Open();
  db.AddFile(0, 100, 4);
  rocksdb::TablePropertiesCollection tables;
  REQUIRE_OK(db->GetPropertiesOfAllTables(&tables));
  const rocksdb::TableProperties& table = *tables.begin()->second;
  allocations_left = 0;
  const auto answer = internal::AskFile(table, "key1000001", "key1000004");
  CHECK(std::exchange(allocations_left, -1) == 0);
  CHECK(answer == internal::ScanAnswer::kAbsent);
}

TEST_CASE("The block cache can be charged for scan filters") {
  Database db;
  db.table.block_cache = rocksdb::NewLRUCache(64 << 20);
  db.table.cache_usage_options
      .options_overrides[rocksdb::CacheEntryRole::kBlockBasedTableReader]
      .charged = rocksdb::CacheEntryRoleOptions::Decision::kEnabled;
  REQUIRE_OK(
      UseScanFilter("lengths:10+11+12+13+14+15+16+17,bits:30", &db.options));
  db.Open();
  db.AddFile(0, 40'000);
  const uint64_t bytes = db.Report().groups.at(0).scan_filter_bytes;
  CHECK(bytes > 1'000'000);
  CHECK(db.table.block_cache->GetPinnedUsage() > bytes);
}

}  // namespace
}  // namespace bloomline
