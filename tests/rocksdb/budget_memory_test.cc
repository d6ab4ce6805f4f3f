// What a database under a budget holds in memory, seen from outside the budget.

#include <rocksdb/cache.h>

#include "budget_support.h"
#include "support/failing_new.h"

namespace bloomline {
namespace {

constexpr int kManyKeys = 160'000;

// The heap that a read-only database holds after lookups in every filter, most
// of them in one file.
double HeapAfterLookups(Database& db) {
  for (int round = 0; round < 4; ++round) {
    MissIn(db, 3 * (round / 2), 2000);
    for (int first = 0; first < kManyKeys; first += kKeysPerFile) {
      MissIn(db, first / kKeysPerFile, 220);
    }
  }
  const int64_t open_bytes = heap_bytes;
  db.Close();
  // What stays after closing, such as cached blocks, is no memory of filters.
  return static_cast<double>(open_bytes - heap_bytes);
}

TEST_CASE("A budget limits the real heap, bookkeeping included",
          "[allocator]") {
  // Both mean 160 KiB.
  const std::string spec =
      GENERATE("bloomline.budget:160KiB", "bloomline.budget:8.192");
  Database db;
  db.table.block_cache = rocksdb::NewLRUCache(32 << 20);
  db.table.cache_index_and_filter_blocks = GENERATE(false, true);
  const int file_keys = GENERATE(4000, 40'000);
  if (GENERATE(false, true)) {
    db.PartitionFilters(1024);
    db.table.metadata_cache_options.partition_pinning =
        GENERATE(rocksdb::PinningTier::kNone, rocksdb::PinningTier::kAll);
  }
  CAPTURE(spec, db.table.cache_index_and_filter_blocks, file_keys,
          db.table.partition_filters,
          db.table.metadata_cache_options.partition_pinning);
  db.Open(NewBudget(spec));
  for (int first = 0; first < kManyKeys; first += file_keys) {
    db.AddFile(first, first + file_keys);
  }
  db.read_only = true;
  db.Open(NewBudget(spec));
  const double with_budget = HeapAfterLookups(db);
  db.options.listeners.clear();
  db.Open();
  const double without_filters = HeapAfterLookups(db);
  const double share = (with_budget - without_filters) / (160 << 10);
  // The limit leaves out the few KiB that a database takes whatever its files.
  CHECK(share < 1.05);
  CHECK(share > 0.85);
}

uint64_t IndexReads(Database& db) {
  return db.options.statistics->getAndResetTickerCount(
      rocksdb::BLOCK_CACHE_INDEX_MISS);
}

TEST_CASE("Resident indexes stay resident, and out of the block cache") {
  Database db;
  const auto cache = db.table.block_cache = rocksdb::NewLRUCache(8 << 20);
  const auto budget = NewBudget("bloomline.budget:6");
  db.Open(budget);
  FillLastLevel(db);
  cache->EraseUnRefEntries();
  // RocksDB keeps an entry of its own there, for the cache's statistics.
  CHECK(cache->GetUsage() < 1000);
  IndexReads(db);
  db.CheckReads(kAllKeys, /*step=*/97);
  CHECK(IndexReads(db) == 0);
}

TEST_CASE(
    "Cached indexes stay evictable, and filters count against the cache") {
  Database db;
  rocksdb::LRUCacheOptions lru;
  lru.capacity = 1 << 20;
  lru.num_shard_bits = 0;
  lru.metadata_charge_policy = rocksdb::kDontChargeCacheMetadata;
  const auto cache = db.table.block_cache = rocksdb::NewLRUCache(lru);
  db.table.cache_index_and_filter_blocks = true;
  // Whole indexes, as RocksDB pins the top level of a partitioned one.
  db.table.index_block_restart_interval = 2;
  const auto budget = NewBudget("bloomline.budget:10");
  db.Open(budget);
  FillLastLevel(db);
  const auto used = static_cast<double>(ReportOf(*budget, *db).used_bytes);
  cache->EraseUnRefEntries();
  CHECK(cache->GetUsage() == Approx(used).margin(4096));
  IndexReads(db);
  std::string value;
  REQUIRE_OK(db->Get({}, PresentKey(0), &value));
  CHECK(IndexReads(db) == 1);

  cache->SetCapacity(32 << 10);
  MissIn(db, 0);
  CHECK(internal::MemoryOf(*budget).used <= 24 << 10);
  CHECK(cache->GetPinnedUsage() <= 24 << 10);
  db.CheckReads(kAllKeys, /*step=*/97);
  db.Close();
  CHECK(cache->GetPinnedUsage() == 0);
}

TEST_CASE("A pinned value and the cache outlive a budget") {
  Database db;
  db.table.block_cache = rocksdb::NewLRUCache(8 << 20);
  db.table.cache_index_and_filter_blocks = true;
  db.Open(NewBudget("bloomline.budget:8"));
  db.AddFile(0, kKeysPerFile);
  {
    rocksdb::PinnableSlice value;
    REQUIRE_OK(db->Get({}, db->DefaultColumnFamily(), PresentKey(1), &value));
    db.Compact(0, 6);
    db.options.listeners.clear();
    db.Open("bloomline.auto:10");
    CHECK(value.ToString() == "value");
  }
  CHECK(db.CheckReads(kKeysPerFile) < 0.002);
  db.Open(NewBudget("bloomline.budget:8"));
  CHECK(db.CheckReads(kKeysPerFile) < 0.02);
}

}  // namespace
}  // namespace bloomline
