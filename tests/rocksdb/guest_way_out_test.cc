// "write:" leads from a budget back to stock RocksDB, at no cost in reads.

#include "guest_support.h"

namespace bloomline {
namespace {

constexpr char kLeaving[] = "bloomline.budget,write:bloomfilter:10";
constexpr char kAllGone[] = "no file has a Bloomline filter";

// The blocks that 10,000 lookups read from the disk, after as many to warm up.
// One in ten finds its key.
double BlocksRead(Database& db, WatchedDisk& disk) {
  int wrong = 0;
  std::string value;
  for (int i = 0; i < 20'000; ++i) {
    if (i == 10'000) disk.ResetCounts();
    const int key = Scattered(i, kAllKeys);
    wrong += i % 10 == 0 ? !db->Get({}, PresentKey(key), &value).ok()
                         : !db->Get({}, AbsentKey(key), &value).IsNotFound();
  }
  REQUIRE(wrong == 0);
  return static_cast<double>(disk.reads);
}

void RewriteWorst(Database& db, const std::string& spec, uint64_t max_bytes) {
  std::shared_ptr<FilterBudget> budget;
  REQUIRE_OK(GetSharedBudget(spec, &budget));
  REQUIRE_OK(RewriteWorstFiles(*budget, *db, {}, max_bytes));
}

void CompactUpTo(Database& db, int last_key) {
  rocksdb::CompactRangeOptions compaction;
  compaction.bottommost_level_compaction =
      rocksdb::BottommostLevelCompaction::kForce;
  const std::string key = PresentKey(last_key);
  const rocksdb::Slice end = key;
  REQUIRE_OK(db->CompactRange(compaction, nullptr, &end));
}

bool LogSaysAllGone(Database& db) {
  db->GetDBOptions().info_log->Flush();
  return ContentsOf(db.path() + "/LOG").find(kAllGone) != std::string::npos;
}

TEST_CASE("No step into a budget or out of it reads more than stock did") {
  const bool caches_filters = GENERATE(false, true);
  const bool uses_compact_range = GENERATE(false, true);
  CAPTURE(caches_filters, uses_compact_range);
  WatchedDisk disk;
  Database db;
  db.options.env = disk.env();
  const auto restart_under = [&](const std::string& spec) {
    // It has room for the filters, and for a fifth of the data.
    CacheFilters(db, CacheOf(128 << 10));
    db.table.cache_index_and_filter_blocks = caches_filters;
    OpenUnder(db, spec);
  };
  restart_under(kStock);
  FillLastLevel(db);
  const double most_blocks = 1.1 * BlocksRead(db, disk);

  restart_under(kBudget);
  CHECK(BlocksRead(db, disk) <= most_blocks);
  CHECK(ReportOf(db).bloomline_files == 0);
  RewriteWorst(db, kBudget, kAllBytes);
  CHECK(BlocksRead(db, disk) <= most_blocks);
  CHECK(ReportOf(db).bloomline_files == kFiles);

  restart_under(kLeaving);
  CHECK(BlocksRead(db, disk) <= most_blocks);
  CHECK(ReportOf(db).bloomline_files == kFiles);

  if (uses_compact_range) {
    CompactUpTo(db, kAllKeys / 2 - 1);
  } else {
    uint64_t bytes = 0;
    REQUIRE(db->GetIntProperty("rocksdb.live-sst-files-size", &bytes));
    RewriteWorst(db, kLeaving, bytes * 5 / 8);
  }
  CHECK(BlocksRead(db, disk) <= most_blocks);
  CHECK(ReportOf(db).bloomline_files == kFiles / 2);
  CHECK(!LogSaysAllGone(db));

  if (uses_compact_range) {
    CompactUpTo(db, kAllKeys);
  } else {
    RewriteWorst(db, kLeaving, kAllBytes);
  }
  CHECK(BlocksRead(db, disk) <= most_blocks);
  CHECK(ReportOf(db).bloomline_files == 0);
  CHECK(ReportOf(db).worst_files.empty());
  CHECK(LogSaysAllGone(db));

  restart_under(kStock);
  CHECK(BlocksRead(db, disk) <= most_blocks);
}

TEST_CASE("On the way out, our files are still thinned") {
  Database db;
  OpenUnder(db, kTightBudget);
  FillLastLevel(db);
  OpenUnder(db, "bloomline.budget:4,write:bloomfilter:10");
  for (const int file : {1, 3}) {
    CHECK(WasteOnceWarm(db, file) < 0.01 + kWasteByChance);
  }
  const BudgetReport report = ReportOf(db);
  CHECK(report.resized_files == kFiles);
  CHECK(static_cast<double>(report.used_bytes) < StoredIn(*db).bytes / 3);
}

TEST_CASE("On the way out, new files get the filter that stock would write") {
  const std::string policy = GENERATE("bloomfilter:10", "bloomfilter:6:false",
                                      "ribbonfilter:10:-1", "none");
  CAPTURE(policy);
  const auto written_under = [](const std::string& spec) {
    Database db;
    OpenUnder(db, spec);
    db.AddFile(0, kKeysPerFile);
    OpenUnder(db, kStock);
    return std::pair(StoredIn(*db).bytes, MissIn(db, 0));
  };
  const auto [stock_bytes, stock_waste] =
      written_under(policy == "none" ? "" : policy);
  const auto [bytes, waste] = written_under("bloomline.budget,write:" + policy);
  CHECK(bytes == stock_bytes);
  CHECK(waste == stock_waste);
}

// A stock filter hashes a key's own bytes, so it would miss an equal key that
// has other bytes.
TEST_CASE("Beside a key transform, the way out writes no filter") {
  const auto status_of = [](const std::string& rest) {
    rocksdb::Options options;
    return UseFilter("bloomline.budget," + rest, &options);
  };
  CHECK(status_of("transform:ascii-lowercase,write:bloomfilter:10")
            .IsInvalidArgument());
  REQUIRE_OK(status_of("transform:ascii-lowercase,write:none"));
  REQUIRE_OK(status_of("transform:none,write:bloomfilter:10"));
}

TEST_CASE("The way out takes only a stock policy") {
  const std::string policy =
      GENERATE("", "blomfilter:10", "bloomline.compact:10");
  CAPTURE(policy);
  rocksdb::Options options;
  CHECK(UseFilter("bloomline.budget,write:" + policy, &options)
            .IsInvalidArgument());
}

}  // namespace
}  // namespace bloomline
