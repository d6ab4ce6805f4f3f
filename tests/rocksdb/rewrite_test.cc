// RewriteWorstFiles().

#include <rocksdb/env.h>

#include <atomic>

#include "budget_support.h"

namespace bloomline {
namespace {

uint64_t Rewrite(FilterBudget& budget, Database& db,
                 uint64_t most = kAllBytes) {
  uint64_t bytes = 1;
  REQUIRE_OK(RewriteWorstFiles(budget, *db, {}, most, &bytes));
  return bytes;
}

std::vector<rocksdb::LiveFileMetaData> FilesOf(Database& db) {
  std::vector<rocksdb::LiveFileMetaData> files;
  db->GetLiveFilesMetaData(&files);
  return files;
}

TEST_CASE("One rewrite replaces each stock, missing or thin filter") {
  const std::string earlier =
      GENERATE("", "bloomfilter:10", "bloomfilter:20", "bloomline.bloom:20",
               "bloomline.budget:4");
  CAPTURE(earlier);
  Database db;
  if (GENERATE(false, true)) db.PartitionFilters(512);
  db.Open(earlier);
  db.AddFile(0, 3000);
  db.Compact(0, 6);
  db.AddFile(3000, 6000);

  const auto budget = NewBudget("bloomline.budget:10");
  db.Open(budget);
  CHECK(ReportOf(*budget, *db).worst_files.size() == 2);
  CHECK(Rewrite(*budget, db, 100) == 0);
  CHECK(Rewrite(*budget, db) > 0);
  CHECK(Rewrite(*budget, db) == 0);
  const BudgetReport report = ReportOf(*budget, *db);
  CHECK((report.worst_files.empty() && report.earlier_bytes == 0));
  CHECK((report.levels.at(0).level == 0 && report.levels.at(1).level == 6));
  CHECK(StoredIn(*db).bits_per_key() > 17);
  db.CheckReads(6000, /*step=*/7);
}

class ManualClock final : public rocksdb::EnvWrapper {
 public:
  ManualClock() : EnvWrapper(rocksdb::Env::Default()) {}
  rocksdb::Status GetCurrentTime(int64_t* time) override {
    *time = seconds;
    return rocksdb::Status::OK();
  }
  std::atomic<int64_t> seconds{1'000'000};
};

TEST_CASE("A rewrite never shortens the life of a row under FIFO") {
  ManualClock clock;
  Database db;
  db.options.env = &clock;
  db.options.compaction_style = rocksdb::kCompactionStyleFIFO;
  db.options.disable_auto_compactions = false;
  db.options.ttl = 10;
  db.Open("bloomfilter:10");
  REQUIRE_OK(db->Put({}, "first", ""));
  clock.seconds += 8;
  db.AddFile(0, 2000);

  const auto budget = NewBudget("bloomline.budget:4");
  db.Open(budget);
  CHECK(ReportOf(*budget, *db).worst_files.empty());
  CHECK(Rewrite(*budget, db) == 0);
  clock.seconds += 4;
  db.AddFile(2000, 2001);
  db.AwaitCompactions();
  db.CheckReads(2001);
}

TEST_CASE("A rewrite keeps a file's temperature") {
  Database db;
  db.options.last_level_temperature = rocksdb::Temperature::kCold;
  db.Open("bloomfilter:10");
  db.AddFile(0, 2000);
  db.Compact(0, 6);
  const bool is_still_set = GENERATE(false, true);
  if (!is_still_set) db.options.last_level_temperature = {};

  const auto budget = NewBudget("bloomline.budget:4");
  db.Open(budget);
  CHECK((Rewrite(*budget, db) > 0) ==
        (is_still_set || BLOOMLINE_ROCKSDB_SINCE(10, 8)));
  CHECK(FilesOf(db).at(0).temperature == rocksdb::Temperature::kCold);
}

TEST_CASE("Files under one range deletion count together, and stay apart") {
  Database db;
  db.options.target_file_size_base = 32 << 10;
  db.Open("bloomfilter:10");
  db.AddFile(0, 10);
  // The snapshot keeps the range deletion in the last level.
  const rocksdb::Snapshot* const snapshot = db->GetSnapshot();
  REQUIRE_OK(db->DeleteRange({}, db->DefaultColumnFamily(), "a", "z"));
  db.AddFile(0, 12'000);
  REQUIRE_OK(db->CompactRange({}, nullptr, nullptr));
  db->ReleaseSnapshot(snapshot);

  const auto budget = NewBudget("bloomline.budget:4");
  db.Open(budget);
  const std::vector<rocksdb::LiveFileMetaData> files = FilesOf(db);
  REQUIRE(files.size() > 5);
  uint64_t bytes = 0;
  for (const auto& file : files) bytes += file.size;
  CHECK(Rewrite(*budget, db, bytes / 2) == 0);
  CHECK(FilesOf(db).at(0).name == files.at(0).name);
  CHECK(Rewrite(*budget, db, bytes) == bytes);
  CHECK(FilesOf(db).size() > files.size() / 2);
  db.CheckReads(12'000, /*step=*/7);
}

}  // namespace
}  // namespace bloomline
