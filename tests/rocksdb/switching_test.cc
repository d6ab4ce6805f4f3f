// Files that were written under another policy or RocksDB release.

#include <cstdlib>
#include <filesystem>

#include "support.h"

namespace bloomline {
namespace {

TEST_CASE("Stock files keep filtering under our policy") {
  Database db;
  if (GENERATE(false, true)) db.PartitionFilters(512);
  // Before format version 5, RocksDB wrote another kind of Bloom filter.
  db.table.format_version = GENERATE(4, 5);
  db.Open(GENERATE("bloomfilter:10", "ribbonfilter:10:-1"));
  db.AddFile(0, 3000);
  const double stock_rate = db.CheckReads(3000);
  REQUIRE(stock_rate < 0.03);

  db.Open("bloomline.auto:10");
  CHECK(db.CheckReads(3000) == stock_rate);
}

TEST_CASE("Our files keep filtering under any spec, and read under stock") {
  Database db;
  if (GENERATE(false, true)) db.PartitionFilters(512);
  db.Open(GENERATE("bloomline.bloom:10", "bloomline.compact:10"));
  db.AddFile(0, 3000);
  db.Open("bloomline.auto:3,L0:none");
  CHECK(db.CheckReads(3000) < 0.02);

  db.Open("bloomfilter:10");
  CHECK(db.CheckReads(3000) == 1);
  db.Compact(0, 1);
  CHECK(db.CheckReads(3000) < 0.02);
}

TEST_CASE("Only a forced CompactRange rewrites the last level's filters") {
  Database db;
  db.Open("bloomfilter:10");
  db.AddFile(0, 3000);
  db.Compact(0, 1);
  db.Open("bloomline.auto:10");
  rocksdb::CompactRangeOptions all;
  REQUIRE_OK(db->CompactRange(all, nullptr, nullptr));
  CHECK(db.Report().groups.at(0).policy == "bloomfilter");

  all.bottommost_level_compaction = rocksdb::BottommostLevelCompaction::kForce;
  REQUIRE_OK(db->CompactRange(all, nullptr, nullptr));
  CHECK(db.Report().groups.at(0).policy == "bloomline.auto:10");
}

// The `versions` script runs the next two cases under different releases.

constexpr int kCarriedKeys = 6000;

std::string CarriedDatabase() {
  const char* folder = std::getenv("BLOOMLINE_CARRIED_DB");
  REQUIRE(folder != nullptr);
  return folder;
}

TEST_CASE("Write a database for later releases", "[.write-carried]") {
  Database db;
  db.Open("bloomline.bloom:10");
  db.AddFile(0, kCarriedKeys, 3);
  db.Open("bloomline.compact:10");
  db.AddFile(1, kCarriedKeys, 3);
  db.PartitionFilters(512);
  db.Open("bloomline.auto:10");
  db.AddFile(2, kCarriedKeys, 3);
  CHECK(db.CheckReads(kCarriedKeys) < 0.02);
  db.Close();
  std::filesystem::copy(db.path(), CarriedDatabase());
}

TEST_CASE("An earlier release's database keeps filtering", "[.read-carried]") {
  Database db;
  std::filesystem::copy(CarriedDatabase(), db.path());
  db.Open("bloomline.auto:10");
  CHECK(db.CheckReads(kCarriedKeys) < 0.02);
  const FilterReport report = db.Report();
  REQUIRE(report.groups.size() == 3);
  for (const FileGroup& group : report.groups) {
    CHECK(group.expected_rate.value_or(1) < 0.011);
  }
}

}  // namespace
}  // namespace bloomline
