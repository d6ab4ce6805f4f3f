// The budget that has no number, and budgets that are set by name.

#include <rocksdb/cache.h>
#include <rocksdb/convenience.h>
#include <rocksdb/utilities/options_util.h>
#include <rocksdb/write_buffer_manager.h>

#include <chrono>
#include <random>
#include <thread>

#include "budget_support.h"

namespace bloomline {
namespace {

constexpr char kAutomatic[] = "bloomline.budget";

std::shared_ptr<rocksdb::Cache> ChargeFiltersTo(size_t cache_bytes,
                                                Database& db) {
  db.table.cache_index_and_filter_blocks = true;
  return db.table.block_cache =
             rocksdb::NewLRUCache(cache_bytes, /*num_shard_bits=*/0);
}

BudgetReport OwnReport(Database& db) {
  BudgetReport report;
  REQUIRE_OK(GetBudgetReport(*db, &report));
  return report;
}

double BitsInMemory(Database& db) {
  return 8 * static_cast<double>(OwnReport(db).used_bytes) / kAllKeys;
}

constexpr int kGetsPerRound = 12'000;

void GetEverywhere(Database& db, int rounds, bool are_present) {
  std::minstd_rand random;
  for (int round = 0; round < rounds; ++round) {
    std::string value;
    int found = 0;
    for (int i = 0; i < kGetsPerRound; ++i) {
      const auto key = static_cast<int>(random() % kAllKeys);
      found +=
          db->Get({}, (are_present ? PresentKey : AbsentKey)(key), &value).ok();
    }
    REQUIRE(found == (are_present ? kGetsPerRound : 0));
  }
}

void MissEverywhere(Database& db, int rounds) {
  GetEverywhere(db, rounds, /*are_present=*/false);
}

TEST_CASE("Beside the cache, it beats Bloom in less memory") {
  Database db;
  REQUIRE_OK(UseFilter(kAutomatic, &db.options));
  db.OpenAsConfigured();
  REQUIRE_OK(VerifyFilterPolicy(db->GetOptions(), kAutomatic));
  db.AddFile(0, kAllKeys);
  CHECK(BitsInMemory(db) == Approx(7.45).margin(0.06));
  CHECK(db.CheckReads(kAllKeys) < 0.009);
}

TEST_CASE("Bookkeeping does not raise the rate of small files or partitions") {
  Database db;
  if (GENERATE(false, true)) db.PartitionFilters(4096);
  db.Open(NewBudget(kAutomatic));
  FillLastLevel(db);
  const double wasted_reads =
      DataBlocksTouched(db, [&] { MissEverywhere(db, 1); });
  CHECK(wasted_reads / kGetsPerRound < 0.011);
}

TEST_CASE("Its share of the cache follows the workload") {
  Database db;
  const auto cache = ChargeFiltersTo(96 << 10, db);
  db.Open(NewBudget(kAutomatic));
  FillLastLevel(db);
  GetEverywhere(db, 7, /*are_present=*/true);
  CHECK(BitsInMemory(db) < 3);
  MissEverywhere(db, 15);
  CHECK(BitsInMemory(db) > 7);
  CHECK(cache->GetPinnedUsage() > OwnReport(db).used_bytes * 0.98);
  CHECK(cache->GetUsage() <= cache->GetCapacity() + 8192);
  db.Close();
  CHECK(cache->GetPinnedUsage() == 0);
}

TEST_CASE("Filters keep their last bits while every Get finds its key") {
  Database db;
  db.options.compression = rocksdb::kNoCompression;
  ChargeFiltersTo(8 << 20, db);
  db.Open(NewBudget(kAutomatic));
  FillLastLevel(db);
  // The last level takes no misses, so this file would get all the memory.
  db.AddFile(0, kAllKeys, /*step=*/4);
  GetEverywhere(db, 10, /*are_present=*/true);
  CHECK(MissIn(db, 1, /*count=*/300) < 0.04);
}

TEST_CASE("It gives way to a smaller capacity, and to memtables") {
  Database db;
  const auto cache = ChargeFiltersTo(2100 << 10, db);
  db.options.write_buffer_manager =
      std::make_shared<rocksdb::WriteBufferManager>(size_t{1} << 30, cache);
  db.options.arena_block_size = 4096;
  db.Open(NewBudget(kAutomatic));
  FillLastLevel(db);
  MissEverywhere(db, 2);
  REQUIRE(BitsInMemory(db) > 7);

  SECTION("SetCapacity") {
    db.options.write_buffer_manager = nullptr;
    db.Open(NewBudget(kAutomatic));
    MissEverywhere(db, 1);
    cache->SetCapacity(12 << 10);
    MissIn(db, 0);
    CHECK(OwnReport(db).used_bytes <= 12 << 10);
  }
  SECTION("A WriteBufferManager") {
    // It charges in steps of 256 KiB. Filters keep a sixteenth of the cache.
    cache->SetCapacity(270 << 10);
    MissIn(db, 0);
    CHECK(OwnReport(db).used_bytes <= 17 << 10);
  }
}

TEST_CASE("Filters show in the cache's statistics by role") {
  Database db;
  ChargeFiltersTo(1 << 20, db);
  // A dump would scan the empty cache, and RocksDB reuses a recent scan.
  db.options.stats_dump_period_sec = 0;
  db.Open(NewBudget(kAutomatic));
  FillLastLevel(db);
  const auto used = static_cast<double>(OwnReport(db).used_bytes);
  std::map<std::string, std::string> roles;
  db->GetMapProperty(rocksdb::DB::Properties::kBlockCacheEntryStats, &roles);
  CHECK(std::stod(roles.at("bytes.filter-block")) == Approx(used).margin(4096));
}

TEST_CASE("A store that only scans keeps next to no filters") {
  Database db;
  if (GENERATE(false, true)) ChargeFiltersTo(1 << 20, db);
  db.Open(NewBudget(kAutomatic));
  FillLastLevel(db);
  const std::unique_ptr<rocksdb::Iterator> rows(db->NewIterator({}));
  for (int i = 0; i < 60'000; ++i) rows->Seek(PresentKey(i * 997 % kAllKeys));
  // What is left is bookkeeping.
  CHECK(BitsInMemory(db) < 1.2);
  MissEverywhere(db, 8);
  CHECK(MissIn(db, 1, kKeysPerFile) < 0.015);
}

TEST_CASE("Each block cache has a share of its own") {
  Database small;
  Database large;
  ChargeFiltersTo(16 << 10, small);
  ChargeFiltersTo(1 << 20, large);
  const auto budget = NewBudget(kAutomatic);
  for (Database* db : {&small, &large}) {
    db->Open(budget);
    FillLastLevel(*db);
    MissEverywhere(*db, 2);
  }
  CHECK(BitsInMemory(small) < 4);
  CHECK(BitsInMemory(large) > 7);
  CHECK(OwnReport(large).files == kFiles);
  CHECK(OwnReport(large).resized_files == kFiles);
}

TEST_CASE("The report warns if more memory would save many reads") {
  Database db;
  db.Open(NewBudget("bloomline.budget:2.5"));
  FillLastLevel(db);
  MissEverywhere(db, 3);
  const BudgetReport report = OwnReport(db);
  CHECK(report.wasted_reads == Approx(0.3).margin(0.15));
  CHECK(report.wasted_reads_in_twice < report.wasted_reads / 2);
  CHECK(report.wasted_reads_in_half > report.wasted_reads);
  CHECK_THAT(report.warnings.at(0), Catch::Contains("in twice the memory"));
}

TEST_CASE("The report warns while earlier filters thrash") {
  Database db;
  ChargeFiltersTo(8 << 10, db);
  db.Open("bloomfilter:10");
  FillLastLevel(db);
  db.Open(NewBudget(kAutomatic));
  MissEverywhere(db, 1);
  const BudgetReport report = OwnReport(db);
  CHECK(report.reloaded_bytes == Approx(10'000).epsilon(0.1));
  CHECK(report.resized_files == 0);
  CHECK_THAT(report.warnings.at(0),
             Catch::Contains("are read again at 10 KiB"));
}

TEST_CASE("RocksDB's log gets the figures") {
  Database db;
  db.options.stats_dump_period_sec = 1;
  db.Open(NewBudget(kAutomatic));
  db.AddFile(0, kAllKeys);
  MissEverywhere(db, 1);
  const auto is_logged = [&] {
    MissIn(db, 0);
    db->GetDBOptions().info_log->Flush();
    return ContentsOf(db.path() + "/LOG").find("in twice the memory") !=
           std::string::npos;
  };
  for (int tries = 0; tries < 600 && !is_logged(); ++tries) {
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
  }
  CHECK(is_logged());
}

void OpenByString(const std::string& text, Database& db) {
  REQUIRE_OK(RegisterFilterPolicies());
  REQUIRE_OK(rocksdb::GetOptionsFromString(db.options, text, &db.options));
  db.OpenAsConfigured();
}

TEST_CASE("One option string turns a budget on, and databases share it") {
  const std::string text =
      "listeners=bloomline;table_factory={id=bloomline.budget:32KiB;block_size="
      "999}";
  Database first;
  Database second;
  for (Database* db : {&first, &second}) {
    OpenByString(text, *db);
    REQUIRE_OK(
        VerifyFilterPolicy((*db)->GetOptions(), "bloomline.budget:32KiB"));
    FillLastLevel(*db);
    CHECK(db->Report().warnings.empty());
  }
  CHECK(StoredIn(*first).bits_per_key() > 15);
  CHECK(OwnReport(first).files == 2 * kFiles);
  CHECK(OwnReport(first).used_bytes <= 32 << 10);
  std::shared_ptr<FilterBudget> budget;
  REQUIRE_OK(GetSharedBudget("bloomline.budget:32KiB", &budget));
  RequireMemoryToFollow(*budget, first);

  rocksdb::Options refused;
  CHECK_THAT(rocksdb::GetOptionsFromString(
                 {}, "table_factory=bloomline.budget:99", &refused)
                 .ToString(),
             Catch::Contains("1 to 24"));
}

TEST_CASE("A budget that is half in force says why") {
  const auto [text, cause] = GENERATE(table<std::string, std::string>({
      {"table_factory=bloomline.budget;allow_mmap_reads=true",
       "allow_mmap_reads"},
      {"listeners=bloomline;table_factory=bloomline.budget;"
       "optimize_filters_for_hits=true",
       "optimize_filters_for_hits leaves"},
      {"listeners=bloomline;"
       "block_based_table_factory={filter_policy=bloomline.budget}",
       "half in force"},
  }));
  Database db;
  OpenByString(text, db);
  db.AddFile(0, kKeysPerFile);
  const std::vector<std::string> warnings = db.Report().warnings;
  REQUIRE_FALSE(warnings.empty());
  CHECK_THAT(warnings.back(), Catch::Contains(cause));
  CHECK_THAT(VerifyFilterPolicy(db->GetOptions()).ToString(),
             Catch::Contains(cause));
  db.Close();
  CHECK_THAT(ContentsOf(db.path() + "/LOG"),
             Catch::Contains("[WARN]") && Catch::Contains("bloomline.budget"));
}

TEST_CASE("A database that is reopened from its OPTIONS file has its budget") {
  const std::string spec = GENERATE(kAutomatic, "bloomline.budget:7,floor:2");
  Database db;
  db.table.block_size = 1234;
  db.Open(NewBudget(spec));
  db.AddFile(0, kAllKeys);
  db.Close();

  rocksdb::DBOptions loaded;
  std::vector<rocksdb::ColumnFamilyDescriptor> families;
  REQUIRE_OK(rocksdb::LoadLatestOptions({}, db.path(), &loaded, &families));
  db.options = rocksdb::Options(loaded, families[0].options);
  CHECK(db.options.table_factory->GetOptions<rocksdb::BlockBasedTableOptions>()
            ->block_size == 1234);
  db.OpenAsConfigured();
  db.Compact(0, 6);
  CHECK(db.CheckReads(kAllKeys) < 0.015);
#if BLOOMLINE_ROCKSDB_SINCE(8, 0)
  REQUIRE_OK(VerifyFilterPolicy(db->GetOptions(), spec));
  CHECK(StoredIn(*db).bits_per_key() > 15);
  CHECK(BitsInMemory(db) < 7.6);
#else
  // RocksDB 7 makes its own table factory, whatever is registered.
  CHECK_THAT(VerifyFilterPolicy(db->GetOptions(), spec).ToString(),
             Catch::Contains("UseBudget"));
  CHECK(StoredIn(*db).bits_per_key() < 7.7);
#endif
}

}  // namespace
}  // namespace bloomline
