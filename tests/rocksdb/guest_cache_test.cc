// A budget shares a block cache as well as stock filters do.

#include "guest_support.h"
#include "support/failing_new.h"

namespace bloomline {
namespace {

TEST_CASE("Databases that come and go leave nothing with their cache") {
  constexpr int kOpenings = 20;
  const bool caches_filters = GENERATE(false, true);
  CAPTURE(caches_filters);
  const auto leak_under = [&](const std::string& spec) {
    Database db;
    CacheFilters(db, CacheOf(8 << 20));
    db.table.cache_index_and_filter_blocks = caches_filters;
    OpenUnder(db, spec);
    AddFiles(db, 1, kKeysPerFile);
    db.read_only = true;
    const auto heap_after_openings = [&](int openings) {
      for (int i = 0; i < openings; ++i) {
        OpenUnder(db, spec);
        MissIn(db, 0, 200);
      }
      Configure(db, kStock);
      db.table.block_cache->EraseUnRefEntries();
      return heap_bytes.load();
    };
    const int64_t before = heap_after_openings(3);
    const int64_t leak = (heap_after_openings(kOpenings) - before) / kOpenings;
    CHECK(db.table.block_cache->GetUsage() < 1024);
    return leak;
  };
  const int64_t stock = leak_under(kStock);
  // The heap's rounding differs by a few bytes from one run to the next.
  CHECK(leak_under(kBudget) <= stock + 64);
}

// Stock's filters take 160 KiB. They do not fit in the block cache, but are
// read from the secondary cache, and not from the disk.
TEST_CASE("A compressed secondary cache saves a budget as many reads") {
  // The block cache's size, and the secondary cache's.
  const std::pair<size_t, size_t> kib =
      GENERATE(std::pair(24, 512), std::pair(128, 512), std::pair(64, 200));
  CAPTURE(kib.first, kib.second);
  const auto reads_under = [&](const std::string& spec) {
    WatchedDisk disk;
    Database db;
    db.options.env = disk.env();
    OpenUnder(db, spec);
    const int keys = AddFiles(db, 16, kKeysPerFile);
    rocksdb::LRUCacheOptions cache = CacheOf(kib.first << 10);
    cache.secondary_cache = rocksdb::NewCompressedSecondaryCache(
        kib.second << 10, /*num_shard_bits=*/0);
    CacheFilters(db, cache);
    OpenUnder(db, spec);

    MissAnywhere(db, keys, 30'000);
    disk.ResetCounts();
    MissAnywhere(db, keys, 30'000, /*round=*/1);
    return static_cast<double>(disk.reads);
  };
  const double stock = reads_under(kStock);
  CHECK(reads_under(kBudget) <= 1.2 * stock);
}

TEST_CASE("Pinned values may fill a cache with a strict limit") {
  constexpr int kGets = 400;
  constexpr int kKeys = 16 * kKeysPerFile;
  struct Outcome {
    int failures;
    size_t pinned_bytes;
  };
  const auto outcome_under = [](const std::string& spec, size_t capacity) {
    Database db;
    db.table.block_size = 1024;
    OpenUnder(db, spec);
    AddFiles(db, kKeys / kKeysPerFile, kKeysPerFile);
    rocksdb::LRUCacheOptions cache = CacheOf(capacity);
    cache.strict_capacity_limit = true;
    CacheFilters(db, cache);
    OpenUnder(db, spec);
    MissAnywhere(db, kKeys, 20'000);

    // Each value pins a data block of its own.
    std::vector<rocksdb::PinnableSlice> values(kGets);
    int failures = 0;
    for (int i = 0; i < kGets; ++i) {
      failures += !db->Get({}, db->DefaultColumnFamily(),
                           PresentKey(i * (kKeys / kGets)), &values[i])
                       .ok();
    }
    return Outcome{failures, db.table.block_cache->GetPinnedUsage()};
  };
  // Room for the values, and for the filter and index of one lookup.
  const size_t capacity =
      outcome_under(kStock, 8 << 20).pinned_bytes + (32 << 10);
  REQUIRE(outcome_under(kStock, capacity).failures == 0);
  CHECK(outcome_under(kBudget, capacity).failures == 0);
  CHECK(outcome_under("bloomline.budget:10", capacity).failures == 0);
}

TEST_CASE("Lookups that fill no cache read no more bytes") {
  constexpr int kLookups = 2000;
  const auto bytes_under = [&](const std::string& spec) {
    WatchedDisk disk;
    Database db;
    db.options.env = disk.env();
    OpenUnder(db, spec);
    FillLastLevel(db);
    CacheFilters(db, CacheOf(8 << 20));
    OpenUnder(db, spec);

    rocksdb::ReadOptions read;
    read.fill_cache = false;
    MissAnywhere(db, kAllKeys, kLookups, /*round=*/0, read);
    disk.ResetCounts();
    MissAnywhere(db, kAllKeys, kLookups, /*round=*/1, read);
    return static_cast<double>(disk.bytes) / kLookups;
  };
  // In later releases, stock reads a filter for each of these lookups.
  const double stock = bytes_under(kStock);
  CHECK(bytes_under(kBudget) <= stock + kWasteByChance * 4096);
}

}  // namespace
}  // namespace bloomline
