// A budget moves memory to the filters that lookups miss, under any options.

#include <rocksdb/cache.h>
#include <rocksdb/slice_transform.h>
#include <rocksdb/sst_file_writer.h>

#include <random>

#include "budget_support.h"
#include "memory/prober.h"
#include "support/timestamps.h"

namespace bloomline {
namespace {

using rocksdb::PinningTier;

TEST_CASE("Memory follows the misses, and no file is rewritten",
          "[allocator]") {
  Database db;
  std::string spec = "bloomline.budget:4";
  rocksdb::LRUCacheOptions lru;
  lru.capacity = 4 << 20;
  lru.num_shard_bits = 1;
  const auto cache_filters = [&] {
    db.table.cache_index_and_filter_blocks = true;
    db.table.block_cache = rocksdb::NewLRUCache(lru);
  };
  rocksdb::ReadOptions read;
  SECTION("Resident") {}
  SECTION("A size") { spec = "bloomline.budget:16KiB"; }
  SECTION("A transform") { spec += ",transform:ascii-lowercase"; }
  SECTION("Cached") { cache_filters(); }
  SECTION("Cached, pinned at level 0 and prepopulated") {
    cache_filters();
    db.table.pin_l0_filter_and_index_blocks_in_cache = true;
    db.table.prepopulate_block_cache =
        rocksdb::BlockBasedTableOptions::PrepopulateBlockCache::kFlushOnly;
  }
  SECTION("Cached, with lookups that fill no cache") {
    cache_filters();
    db.PartitionFilters(2048);
    read.fill_cache = false;
  }
  SECTION("A strict cache") {
    lru.strict_capacity_limit = true;
    cache_filters();
  }
  SECTION("A secondary cache") {
    lru.capacity = 256 << 10;
    lru.secondary_cache = rocksdb::NewCompressedSecondaryCache(8 << 20);
    cache_filters();
  }
  SECTION("HyperClock") {
    db.table.cache_index_and_filter_blocks = GENERATE(false, true);
    db.table.block_cache =
        rocksdb::HyperClockCacheOptions(4 << 20, 4096).MakeSharedCache();
  }
  SECTION("Partitions") {
    // In files this small, their bookkeeping takes up to two bits per key.
    spec = "bloomline.budget:5";
    db.PartitionFilters(2048);
    db.table.cache_index_and_filter_blocks = GENERATE(false, true);
    db.table.metadata_cache_options.partition_pinning =
        GENERATE(PinningTier::kNone, PinningTier::kAll);
  }
  const auto budget = NewBudget(spec);
  db.Open(budget);
  FillLastLevel(db);
  std::vector<std::string> before;
  std::vector<std::string> after;
  uint64_t manifest_bytes = 0;
  REQUIRE_OK(db->GetLiveFiles(before, &manifest_bytes));

  RequireMemoryToFollow(*budget, db, read);
  REQUIRE_OK(db->GetLiveFiles(after, &manifest_bytes));
  CHECK(after == before);
  CHECK(ReportOf(*budget, *db).warnings.empty());
  db.CheckReads(kAllKeys, /*step=*/7);
}

TEST_CASE("A reopened database follows its misses, even if it is read-only") {
  Database db;
  db.table.cache_index_and_filter_blocks = GENERATE(false, true);
  if (GENERATE(false, true)) db.PartitionFilters(2048);
  db.Open(NewBudget("bloomline.budget:4"));
  FillForReadOnly(db);
  db.read_only = true;
  const auto budget = NewBudget("bloomline.budget:4");
  db.Open(budget);
  // Files that no lookup has touched lend their share too.
  CHECK(ReportOf(*budget, *db).budget_bytes >= kAllKeys * 4 / 8);
  RequireMemoryToFollow(*budget, db);
  db.CheckReads(kAllKeys, /*step=*/7);
}

TEST_CASE("A secondary instance keeps filtering a file that is deleted") {
  Database primary;
  primary.Open(NewBudget("bloomline.budget:4"));
  FillLastLevel(primary);
  Database secondary;
  secondary.primary_path = primary.path();
  const auto budget = NewBudget("bloomline.budget:4");
  secondary.Open(budget);
  RequireMemoryToFollow(*budget, secondary);

  primary.AddFile(0, kAllKeys, 100);
  primary.Compact(0, 6);
  CHECK(MissIn(secondary, 3) < 0.03);
  MissIn(secondary, 0);
  secondary.CheckReads(kAllKeys, /*step=*/7);
  REQUIRE_OK(secondary->TryCatchUpWithPrimary());
  secondary.CheckReads(kAllKeys, /*step=*/7);
  CHECK(ReportOf(*budget, *secondary).levels.at(0).files == 1);
}

TEST_CASE("A budget learns from MultiGet, and from prefixes") {
  Database db;
  // A prefix is then a whole present key, and no absent one starts with it.
  if (GENERATE(false, true)) {
    db.options.prefix_extractor.reset(rocksdb::NewCappedPrefixTransform(11));
    db.table.whole_key_filtering = false;
  }
  db.table.block_size = 64;  // So that a batch's keys share no block.
  const auto budget = NewBudget("bloomline.budget:4");
  db.Open(budget);
  FillLastLevel(db);
  RequireRecovery(*budget, [&] {
    constexpr int kCount = 1000;
    std::vector<std::string> keys(kCount);
    for (int i = 0; i < kCount; ++i) keys[i] = AbsentKey(kKeysPerFile + 7 * i);
    const std::vector<rocksdb::Slice> slices(keys.begin(), keys.end());
    std::vector<rocksdb::PinnableSlice> values(kCount);
    std::vector<rocksdb::Status> statuses(kCount);
    return DataBlocksTouched(db,
                             [&] {
                               db->MultiGet({}, db->DefaultColumnFamily(),
                                            kCount, slices.data(),
                                            values.data(), statuses.data());
                             }) /
           kCount;
  });
  db.CheckReads(kAllKeys, /*step=*/7);
}

TEST_CASE("A budget works under timestamps") {
  Database db;
  db.options.comparator = rocksdb::BytewiseComparatorWithU64Ts();
  const auto budget = NewBudget("bloomline.budget:4");
  db.Open(budget);
  const std::string time = Timestamp(1);
  for (int i = 0; i < kAllKeys; ++i) {
    db->Put({}, db->DefaultColumnFamily(), PresentKey(i), time, "");
    if ((i + 1) % kKeysPerFile == 0) REQUIRE_OK(db->Flush({}));
  }
  const rocksdb::Slice now = time;
  rocksdb::ReadOptions read;
  read.timestamp = &now;
  RequireMemoryToFollow(*budget, db, read);
  std::string value;
  for (int i = 0; i < kAllKeys; i += 97) {
    REQUIRE_OK(db->Get(read, PresentKey(i), &value));
  }
}

TEST_CASE("The report gives each level's size and misses") {
  Database db;
  constexpr char kSpec[] = "bloomline.budget:5,floor:3";
  db.options.optimize_filters_for_hits = true;
  db.Open(NewBudget(kSpec));
  FillLastLevel(db);
  db.AddFile(0, kAllKeys, 8);
  db.Compact(0, 5);
  // For a second after a compaction a budget allows more, so take a new one.
  const auto budget = NewBudget(kSpec);
  db.Open(budget);
  // Earlier tests must not decide when this thread's samples start a pass.
  static_cast<internal::ProbeCounts&>(*internal::Prober::OfThisThread()) = {};
  // Hits miss only the upper level, so the last one gives way, to the floor.
  for (int round = 0; round < 4; ++round) {
    std::string value;
    for (int i = 0; i < kAllKeys; i += 3)
      (void)db->Get({}, PresentKey(i), &value);
  }

  const BudgetReport report = ReportOf(*budget, *db);
  CHECK(report.budget_bytes == (kAllKeys + kAllKeys / 8) * 5 / 8);
  CHECK(report.used_bytes <= report.budget_bytes);
  CHECK(report.earlier_bytes == 0);
  CHECK(report.lookups == Approx(4 * kAllKeys / 3).epsilon(0.05));
  CHECK(report.worst_files.empty());
  REQUIRE(report.levels.size() == 2);
  const BudgetLevel& upper = report.levels[0];
  CHECK((upper.level == 5 && upper.files == 1 && upper.keys == kAllKeys / 8));
  CHECK(upper.misses == Approx(7.0 / 8).epsilon(0.3));
  CHECK(upper.bits_per_key > 11);
  CHECK(upper.wasted_reads < 0.001);
  CHECK(report.levels[1].misses < 0.02);
  CHECK(report.levels[1].bits_per_key >= 2.95);
  CHECK(report.levels[1].right_bits_per_key < 4);
}

TEST_CASE("Memory keeps to the budget under each compaction style",
          "[allocator]") {
  Database db;
  db.options.compaction_style = GENERATE(rocksdb::kCompactionStyleLevel,
                                         rocksdb::kCompactionStyleUniversal,
                                         rocksdb::kCompactionStyleFIFO);
  const bool is_in_bytes = GENERATE(false, true);
  CAPTURE(+db.options.compaction_style, is_in_bytes);
  db.options.disable_auto_compactions = false;
  db.options.target_file_size_base = 128 << 10;
  db.options.max_bytes_for_level_base = 256 << 10;
  db.options.compaction_options_fifo.max_table_files_size = 800 << 10;
  const auto budget =
      NewBudget(is_in_bytes ? "bloomline.budget:24KiB" : "bloomline.budget:6");
  db.Open(budget);

  std::mt19937 random(1);
  for (int flush = 0; flush < 24; ++flush) {
    db.AddFile(static_cast<int>(random() % 11), kAllKeys, 11);
    db.AwaitCompactions();
    MissIn(db, flush / 8, 500);
    RequireWithinLimit(*budget);
  }
  // Memory that the last compaction has freed is taken up only after misses.
  for (int file = 0; file < 2 * kFiles; ++file) MissIn(db, file % kFiles);
  const BudgetReport report = ReportOf(*budget, *db);
  CHECK(report.used_bytes > report.budget_bytes * 3 / 4);
  CHECK(StoredIn(*db).bits_per_key() > 15);
}

TEST_CASE("A size that is too small still stores every filter") {
  Database db;
  const auto budget = NewBudget("bloomline.budget:4KiB,floor:2");
  db.Open(budget);
  FillLastLevel(db);
  CHECK_THAT(ReportOf(*budget, *db).warnings.at(0),
             Catch::Contains("too small"));
  RequireWithinLimit(*budget);
  CHECK(db.Report().groups.at(0).files_without_filter == 0);
  db.CheckReads(kAllKeys, /*step=*/7);

  db.Open(NewBudget("bloomline.budget:1MiB"));
  CHECK(MissIn(db, 0) < 0.002);
}

TEST_CASE("A family that is made later and only ingested into is counted") {
  Database db;
  const auto budget = NewBudget("bloomline.budget:4");
  db.Open(budget);
  rocksdb::ColumnFamilyDescriptor descriptor("later", {});
  REQUIRE_OK(UseBudget(budget, &db.options, &descriptor));
  rocksdb::ColumnFamilyHandle* handle = nullptr;
  REQUIRE_OK(db->CreateColumnFamily(descriptor.options, "later", &handle));
  const std::unique_ptr<rocksdb::ColumnFamilyHandle> family(handle);
  for (int first = 0; first < kAllKeys; first += kKeysPerFile) {
    const std::string path = db.path() + "/external";
    rocksdb::SstFileWriter writer({}, {db.options, descriptor.options});
    REQUIRE_OK(writer.Open(path));
    for (int i = 0; i < kKeysPerFile; ++i)
      writer.Put(PresentKey(first + i), "");
    REQUIRE_OK(writer.Finish());
    REQUIRE_OK(db->IngestExternalFile(handle, {path}, {}));
  }
  CHECK(ReportOf(*budget, *db).budget_bytes == kAllKeys * 4 / 8);
  CHECK(ReportOf(*budget, *db).levels.at(0).column_family == "later");
  RequireRecovery(*budget, [&] { return MissIn(db, 2, 2000, {}, handle); });
}

TEST_CASE("One budget serves several databases while they are open") {
  const auto budget = NewBudget("bloomline.budget:4");
  Database cold;
  Database hot;
  cold.Open(budget);
  hot.Open(budget);
  FillLastLevel(cold);
  hot.AddFile(0, kKeysPerFile);
  RequireRecovery(*budget, [&] { return MissIn(hot, 0); });
  CHECK(ReportOf(*budget, *hot).levels.size() == 2);

  cold.Close();
  RequireWithinLimit(*budget);
  CHECK(ReportOf(*budget, *hot).budget_bytes == kKeysPerFile * 4 / 8);
  hot.CheckReads(kKeysPerFile);
  hot.Close();
  CHECK(internal::MemoryOf(*budget).used == 0);
}

}  // namespace
}  // namespace bloomline
