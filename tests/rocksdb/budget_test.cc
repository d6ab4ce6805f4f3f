// Where a budget puts its memory, and that it keeps to the total.

#include <rocksdb/sst_file_writer.h>

#include <random>

#include "budget_support.h"

namespace bloomline {
namespace {

TEST_CASE("Without lookups, a budget sizes for uniform misses") {
  Database db;
  if (GENERATE(false, true)) db.PartitionFilters(1024);
  db.Open(NewBudget("bloomline.budget:8"));
  FillLastLevel(db);
  for (const double bits : BitsAt(*db, 6)) CHECK(bits == Approx(8).margin(0.7));

  // As many misses for a sixteenth of the keys: four halvings of the rate.
  db.AddFile(0, kAllKeys, 16);
  db.Compact(0, 5);
  REQUIRE_OK(db->CompactRange({}, nullptr, nullptr));
  db.AddFile(1, kAllKeys, 32);
  CHECK(BitsAt(*db, 0).at(0) > 10.5);
  CHECK(TotalsOf(*db).bits_per_key() == Approx(8).epsilon(0.04));
  db.CheckReads(kAllKeys);
}

TEST_CASE("Memory follows the misses, on request and in compactions") {
  Database db;
  const bool is_partitioned = GENERATE(false, true);
  if (is_partitioned) db.PartitionFilters(2048);
  const auto budget = NewBudget(std::string("bloomline.budget:5") +
                                GENERATE("", ",transform:ascii-lowercase"));
  db.Open(budget);
  FillLastLevel(db);
  Miss(*db, 2 * kKeysPerFile, 3 * kKeysPerFile - 1);

  const BudgetReport before = ReportOf(*budget, *db);
  CHECK(before.lookups == Approx(30'000).epsilon(0.2));
  CHECK(before.used_bytes == TotalsOf(*db).bytes);
  CHECK(before.budget_bytes == kAllKeys * 5 / 8);
  CHECK(before.levels.at(0).misses == Approx(1).epsilon(0.1));
  CHECK(before.worst_files.at(0).right_bits_per_key > 8);
  CHECK(before.warnings.empty());

  uint64_t bytes = 1;
  REQUIRE_OK(RewriteWorstFiles(*budget, *db, {}, 100, &bytes));
  CHECK(bytes == 0);
  Miss(*db, 2 * kKeysPerFile, 3 * kKeysPerFile - 1, 200'000);
  REQUIRE_OK(RewriteWorstFiles(*budget, *db, {}, kAllBytes, &bytes));
  CHECK(bytes > 0);
  RequireHotFile(BitsAt(*db, 6), 2);
  CHECK(TotalsOf(*db).bits_per_key() == Approx(5).epsilon(0.06));
  CHECK(ReportOf(*budget, *db).levels.at(0).wasted_reads <
        before.levels.at(0).wasted_reads / 10);

  db.AddFile(2 * kKeysPerFile, 3 * kKeysPerFile, 10);
  db.Compact(0, 6);
  RequireHotFile(BitsAt(*db, 6), 2);
  db.CheckReads(kAllKeys);
}

TEST_CASE("Under hits alone, the last run gives way, down to the floor") {
  Database db;
  const auto budget = NewBudget("bloomline.budget:4,floor:3");
  db.Open(budget);
  FillLastLevel(db);
  db.AddFile(0, kAllKeys, 8);
  db.Compact(0, 5);
  std::string value;
  int found = 0;
  for (int i = 0; i < 10 * kAllKeys; ++i)
    found += db->Get({}, PresentKey(i % kAllKeys), &value).ok();
  REQUIRE(found == 10 * kAllKeys);

  const BudgetReport report = ReportOf(*budget, *db);
  REQUIRE(report.levels.size() == 2);
  CHECK(report.levels[0].misses == Approx(7.0 / 8).epsilon(0.15));
  CHECK(report.levels[0].right_bits_per_key == Approx(12).epsilon(0.05));
  CHECK(report.levels[1].misses < 0.02);
  CHECK(report.levels[1].right_bits_per_key == 3);
}

TEST_CASE("A restart keeps what the files show") {
  Database db;
  auto budget = NewBudget("bloomline.budget:5");
  db.Open(budget);
  FillLastLevel(db);
  Miss(*db, 5 * kKeysPerFile, 6 * kKeysPerFile - 1, 200'000);
  REQUIRE_OK(RewriteWorstFiles(*budget, *db, {}, kAllBytes));

  budget = NewBudget("bloomline.budget:5");
  db.Open(budget);
  for (int first = 0; first < kAllKeys; first += kKeysPerFile) {
    db.AddFile(first, first + kKeysPerFile, 50);
    db.Compact(0, 6);
  }
  RequireHotFile(BitsAt(*db, 6), 5);
  CHECK(ReportOf(*budget, *db).lookups == 0);
}

TEST_CASE("A budget learns from stock filters, and replaces them") {
  Database db;
  db.Open("bloomfilter:10");
  FillLastLevel(db);
  const auto budget = NewBudget("bloomline.budget:4");
  db.Open(budget);
  Miss(*db, 0, kKeysPerFile - 1, 200'000);
  const BudgetReport report = ReportOf(*budget, *db);
  CHECK(report.earlier_bytes == report.used_bytes);
  CHECK(report.levels.at(0).wasted_reads == Approx(0.009).epsilon(0.3));
  CHECK(report.warnings.empty());

  REQUIRE_OK(RewriteWorstFiles(*budget, *db, {}, kAllBytes));
  RequireHotFile(BitsAt(*db, 6), 0);
  db.CheckReads(kAllKeys);
}

TEST_CASE(
    "One budget serves several databases and families while they are open") {
  const auto budget = NewBudget("bloomline.budget:6");
  Database cold;
  Database hot;
  cold.Open(budget);
  hot.Open(budget);
  cold.AddFile(0, kAllKeys);

  rocksdb::ColumnFamilyDescriptor descriptor("later", hot.options);
  REQUIRE_OK(UseBudget(budget, &hot.options, &descriptor));
  rocksdb::ColumnFamilyHandle* handle = nullptr;
  REQUIRE_OK(
      hot->CreateColumnFamily(descriptor.options, descriptor.name, &handle));
  std::unique_ptr<rocksdb::ColumnFamilyHandle> family(handle);
  rocksdb::WriteBatch batch;
  for (int i = 0; i < kKeysPerFile; ++i) batch.Put(handle, PresentKey(i), "");
  REQUIRE_OK(hot->Write({}, &batch));
  REQUIRE_OK(hot->Flush({}, handle));
  Miss(*hot, 0, kKeysPerFile - 1, 200'000, handle);

  CHECK(ReportOf(*budget, *hot).levels.size() == 2);
  REQUIRE_OK(RewriteWorstFiles(*budget, *cold, {}, kAllBytes));
  REQUIRE_OK(RewriteWorstFiles(*budget, *hot, {handle}, kAllBytes));
  CHECK(BitsAt(*hot, 0, handle).at(0) > BitsAt(*cold, 0).at(0) + 5);

  cold.Close();
  CHECK(ReportOf(*budget, *hot).budget_bytes == kKeysPerFile * 6 / 8);
  CHECK(ReportOf(*budget, *hot).warnings.size() == 1);
  REQUIRE_OK(hot->DropColumnFamily(handle));
  family.reset();
  CHECK(ReportOf(*budget, *hot).levels.empty());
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
  db.options.target_file_size_base = 64 << 10;
  db.options.max_bytes_for_level_base = 128 << 10;
  db.options.compaction_options_fifo.max_table_files_size = 500 << 10;
  db.table.optimize_filters_for_memory = true;
  db.Open(
      NewBudget(is_in_bytes ? "bloomline.budget:16KiB" : "bloomline.budget:6"));

  constexpr int kFlushes = 72;
  std::mt19937 random(1);
  double mean = 0;
  for (int flush = 0; flush < kFlushes; ++flush) {
    db.AddFile(static_cast<int>(random() % 23), 23'000, 23);
    Miss(*db, 3000, 5000, 1000);
    db.AwaitCompactions();
    const FilterTotals totals = TotalsOf(*db);
    const double share =
        is_in_bytes ? totals.bytes / (16 << 10) : totals.bits_per_key() / 6;
    REQUIRE(share < 1.1);
    if (flush >= kFlushes * 2 / 3) mean += share / (kFlushes / 3.0);
  }
  // Universal compaction keeps memory free for its next runs.
  const bool keeps_room =
      db.options.compaction_style == rocksdb::kCompactionStyleUniversal;
  CHECK(mean > (!keeps_room ? 0.97 : is_in_bytes ? 0.5 : 0.95));
  CHECK(mean < 1.03);
}

TEST_CASE(
    "A budget in bytes that is too small drops filters, or keeps its floor") {
  Database db;
  const bool has_floor = GENERATE(false, true);
  const auto budget = NewBudget(has_floor ? "bloomline.budget:1.5KiB,floor:1"
                                          : "bloomline.budget:1.5KiB");
  db.Open(budget);
  for (int first = 0; first < kAllKeys; first += kKeysPerFile)
    db.AddFile(first, first + kKeysPerFile);
  CHECK((TotalsOf(*db).bytes < 1.1 * 1536) == !has_floor);
  CHECK_THAT(ReportOf(*budget, *db).warnings.at(0),
             Catch::Contains("too small"));
  std::vector<BuildCounters> counters;
  REQUIRE_OK(GetBuildCounters(
      *db.options.table_factory->GetOptions<rocksdb::BlockBasedTableOptions>()
           ->filter_policy,
      &counters));
  CHECK((counters.at(0).failures == 0) == has_floor);
  db.CheckReads(kAllKeys);
}

TEST_CASE("An external file gets the average") {
  Database db;
  const auto budget = NewBudget("bloomline.budget:7");
  db.Open(budget);
  const std::string path = db.path() + "/external";
  rocksdb::SstFileWriter writer({}, db.options);
  REQUIRE_OK(writer.Open(path));
  for (int i = 0; i < kAllKeys; ++i) writer.Put(PresentKey(i), "");
  REQUIRE_OK(writer.Finish());
  REQUIRE_OK(db->IngestExternalFile({path}, {}));
  CHECK(TotalsOf(*db).bits_per_key() == Approx(7).epsilon(0.01));
  CHECK(ReportOf(*budget, *db).earlier_bytes == 0);
  CHECK(db.CheckReads(kAllKeys) < 0.015);
}

}  // namespace
}  // namespace bloomline
