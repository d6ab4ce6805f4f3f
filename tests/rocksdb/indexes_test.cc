// What a budget does for indexes and hot data blocks.

#include <rocksdb/cache.h>

#include <random>

#include "budget_support.h"

namespace bloomline {
namespace {

using TableOptions = rocksdb::BlockBasedTableOptions;

rocksdb::TableProperties OnlyFileOf(Database& db) {
  rocksdb::TablePropertiesCollection tables;
  REQUIRE_OK(db->GetPropertiesOfAllTables(&tables));
  REQUIRE(tables.size() == 1);
  return *tables.begin()->second;
}

rocksdb::TableProperties FileUnder(const TableOptions& table, bool has_budget) {
  Database db;
  db.table = table;
  db.table.block_size = 256;
  has_budget ? db.Open(NewBudget("bloomline.budget")) : db.Open("");
  db.AddFile(0, kKeysPerFile);
  rocksdb::TableProperties file = OnlyFileOf(db);
  db.Open("");  // Stock RocksDB reads it, under the user's options.
  db.CheckReads(kKeysPerFile, /*step=*/7);
  return file;
}

TEST_CASE("New files get a compact index, in partitions if it is cached") {
  TableOptions table;
  table.cache_index_and_filter_blocks = GENERATE(false, true);
  const rocksdb::TableProperties file = FileUnder(table, /*has_budget=*/true);
  CHECK(2 * file.index_size < FileUnder(table, false).index_size);
  CHECK((file.index_partitions > 0) == table.cache_index_and_filter_blocks);
}

TEST_CASE("An index encoding that the user has chosen stays") {
  TableOptions table;
  table.cache_index_and_filter_blocks = true;
  if (GENERATE(false, true)) {
    table.index_block_restart_interval = 2;
  } else {
    table.index_type = TableOptions::kBinarySearchWithFirstKey;
  }
  const rocksdb::TableProperties file = FileUnder(table, /*has_budget=*/true);
  CHECK(file.index_size == FileUnder(table, false).index_size);
  CHECK(file.index_partitions == 0);
}

// The cache misses of one kind per Get, for keys from `first` on.
double MissesOf(rocksdb::Tickers kind, Database& db, int first, int keys,
                std::string (*key)(int) = PresentKey) {
  constexpr int kGets = 20'000;
  const uint64_t before = db.options.statistics->getTickerCount(kind);
  std::minstd_rand random;
  std::string value;
  for (int i = 0; i < kGets; ++i) {
    // One in ten is any present key.
    (void)db->Get({},
                  i % 10 == 0
                      ? PresentKey(static_cast<int>(random() % kAllKeys))
                      : key(first + static_cast<int>(random() % keys)),
                  &value);
  }
  return static_cast<double>(db.options.statistics->getTickerCount(kind) -
                             before) /
         kGets;
}

// Each file has a whole index of about 40 KiB, and a filter of the budget's.
void FillWithWholeIndexes(Database& db) {
  db.table.block_size = 128;
  db.table.index_block_restart_interval = 2;
  db.table.cache_index_and_filter_blocks = true;
  db.Open(NewBudget("bloomline.budget"));
  FillLastLevel(db);
}

TEST_CASE("Filters do not push a whole index out of its shard") {
  Database db;
  FillWithWholeIndexes(db);
  // No shard has room for an index beside its share of the filters.
  db.table.block_cache = rocksdb::NewLRUCache(256 << 10, /*num_shard_bits=*/3);
  db.Open(NewBudget("bloomline.budget"));
  const auto index_misses = [&] {
    return MissesOf(rocksdb::BLOCK_CACHE_INDEX_MISS, db, 0, kAllKeys,
                    AbsentKey);
  };
  index_misses();
  index_misses();
  CHECK(index_misses() < 0.001);
  db.Close();
  CHECK(db.table.block_cache->GetPinnedUsage() == 0);
}

// Returns the misses of the hot blocks, before and after they have moved.
std::pair<double, double> HotMissesAt(double high_pri_pool_ratio) {
  Database db;
  db.table.block_size = 1024;
  db.options.compression = rocksdb::kNoCompression;
  db.table.cache_index_and_filter_blocks = true;
  db.Open(NewBudget("bloomline.budget"));
  FillLastLevel(db);
  uint64_t bytes = 0;
  db->GetIntProperty(rocksdb::DB::Properties::kLiveSstFilesSize, &bytes);
  db.table.block_cache =
      rocksdb::NewLRUCache(bytes / 3, 0, false, high_pri_pool_ratio);
  db.Open(NewBudget("bloomline.budget"));
  const auto settled_misses = [&](int first) {
    MissesOf(rocksdb::BLOCK_CACHE_DATA_MISS, db, first, kAllKeys / 6);
    return MissesOf(rocksdb::BLOCK_CACHE_DATA_MISS, db, first, kAllKeys / 6);
  };
  const double before = settled_misses(0);
  return {before, settled_misses(kAllKeys / 2)};
}

TEST_CASE("Hot blocks stay cached, and can move, at any high_pri_pool_ratio") {
  const auto [before, after] = HotMissesAt(GENERATE(0.0, 0.5, 0.97));
  // The Gets for any key account for 0.075.
  CHECK(before < 0.11);
  CHECK(after < 0.11);
}

TEST_CASE("The warning about indexes names what would shrink them") {
  const auto [stock_interval, cure] = GENERATE(table<int, std::string>(
      {{1, "KiB: give the files from before the budget a compact index"},
       {2, "KiB: leave index_type and index_block_restart_interval"}}));
  Database db;
  db.table.block_size = 128;
  db.table.index_block_restart_interval = stock_interval;
  db.Open("");
  FillLastLevel(db);
  db.table.cache_index_and_filter_blocks = true;
  db.table.block_cache =
      rocksdb::NewLRUCache(stock_interval == 1 ? 120 << 10 : 90 << 10, 0);
  const auto budget = NewBudget("bloomline.budget");
  db.Open(budget);
  const auto warnings = [&] {
    MissesOf(rocksdb::BLOCK_CACHE_INDEX_MISS, db, 0, kAllKeys);
    std::string all;
    for (const auto& line : ReportOf(*budget, *db).warnings) all += line;
    return all;
  };
  CHECK_THAT(warnings(), Catch::Contains(cure));
  if (stock_interval != 1) return;
  db.Compact(6, 6);
  warnings();
  CHECK_THAT(warnings(), !Catch::Contains("indexes take"));
}

}  // namespace
}  // namespace bloomline
