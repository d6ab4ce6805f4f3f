// Under a budget, options can be copied, changed and watched as under stock.

#include <rocksdb/convenience.h>

#include <chrono>
#include <cstdarg>
#include <cstring>
#include <thread>

#include "guest_support.h"

namespace bloomline {
namespace {

// Gives each database a log that keeps no text, and counts over all of them.
class CountedLogs final : public rocksdb::FileSystemWrapper {
 public:
  CountedLogs() : FileSystemWrapper(rocksdb::FileSystem::Default()) {}

  const char* Name() const override { return "CountedLogs"; }

  rocksdb::IOStatus NewLogger(const std::string& /*path*/,
                              const rocksdb::IOOptions& /*options*/,
                              std::shared_ptr<rocksdb::Logger>* log,
                              rocksdb::IODebugContext* /*debug*/) override {
    *log = std::make_shared<Log>(*this);
    return rocksdb::IOStatus::OK();
  }

  std::atomic<int> stats_dumps{0};
  std::atomic<int> lines_after_close{0};

 private:
  class Log final : public rocksdb::Logger {
   public:
    explicit Log(CountedLogs& counts) : counts_(counts) {}

    using Logger::Logv;
    void Logv(const char* format, va_list /*arguments*/) override {
      counts_.stats_dumps += std::strstr(format, "DUMPING STATS") != nullptr;
      counts_.lines_after_close += is_closed_;
    }

   private:
    rocksdb::Status CloseImpl() override {
      is_closed_ = true;
      return rocksdb::Status::OK();
    }

    CountedLogs& counts_;
    std::atomic<bool> is_closed_{false};
  };
};

TEST_CASE("A log that only a copy of old options keeps alive is not written") {
  struct Program {
    explicit Program(const std::string& spec) {
      db.options.env = env.get();
      db.options.stats_dump_period_sec = 1;
      OpenUnder(db, spec);
      db.AddFile(0, kKeysPerFile);
      old_options = db->GetOptions();
      db.Close();
      db.OpenAsConfigured();
      db.Compact(0, 6);
      logs->stats_dumps = 0;
    }

    std::shared_ptr<CountedLogs> logs = std::make_shared<CountedLogs>();
    std::unique_ptr<rocksdb::Env> env = rocksdb::NewCompositeEnv(logs);
    Database db;
    rocksdb::Options old_options;
  };
  // A budget logs as often as RocksDB dumps its statistics, so it has had its
  // turn by the third dump. The two programs run together to wait only once.
  Program stock(kStock);
  Program budget(kBudget);
  for (int round = 0; budget.logs->stats_dumps < 3; ++round) {
    REQUIRE(round < 600);
    MissIn(stock.db, 0, 200);
    MissIn(budget.db, 0, 200);
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
  }
  stock.db.AddFile(0, 10);
  budget.db.AddFile(0, 10);
  CHECK(budget.logs->lines_after_close == stock.logs->lines_after_close);
}

TEST_CASE("A program replaces its Env, and deletes the old one") {
  const bool has_used_old_env = GENERATE(false, true);
  const bool read_only = GENERATE(false, true);
  CAPTURE(has_used_old_env, read_only);
  const auto waste_under = [&](const std::string& spec) {
    CAPTURE(spec);
    WatchedDisk old_disk;
    WatchedDisk new_disk;
    Database db;
    OpenUnder(db, spec);
    FillForReadOnly(db);
    db.read_only = read_only;
    db.options.env = old_disk.env();
    Configure(db, spec);
    if (has_used_old_env) db.OpenAsConfigured();
    db.Close();

    db.options.env = new_disk.env();
    old_disk.DeleteEnv();
    old_disk.ResetCounts();
    db.OpenAsConfigured();
    const double waste = WasteOnceWarm(db, 1);
    CHECK(old_disk.opens == 0);
    return waste;
  };
  const double stock = waste_under(kStock);
  CHECK(waste_under(kTightBudget) <= stock + kWasteByChance);
}

const rocksdb::BlockBasedTableOptions& TableOptionsIn(
    const rocksdb::ColumnFamilyOptions& options) {
  const auto* const table =
      options.table_factory->GetOptions<rocksdb::BlockBasedTableOptions>();
  REQUIRE(table != nullptr);
  return *table;
}

TEST_CASE("SetOptions sets one option of the table factory") {
  const std::string name = GENERATE("table_factory.block_size",
                                    "block_based_table_factory.block_size");
  CAPTURE(name);
  struct Outcome {
    std::string status;
    uint64_t data_blocks;
  };
  const auto outcome_under = [&](const std::string& spec) {
    Database db;
    OpenUnder(db, spec);
    const rocksdb::Status status = db->SetOptions({{name, "1024"}});
    db.AddFile(0, kKeysPerFile);
    CHECK(MissIn(db, 0, 4000) < 0.01 + kWasteByChance);
    if (spec == kBudget) CHECK(ReportOf(db).resized_files == 1);
    rocksdb::TablePropertiesCollection tables;
    REQUIRE_OK(db->GetPropertiesOfAllTables(&tables));
    return Outcome{StatusText(status), tables.begin()->second->num_data_blocks};
  };
  // A release may refuse a spelling, and must then do so under both.
  const Outcome stock = outcome_under(kStock);
  const Outcome budget = outcome_under(kBudget);
  CHECK(budget.status == stock.status);
  CHECK(budget.data_blocks == stock.data_blocks);
}

TEST_CASE("An option string sets the block cache of the table factory") {
  const auto capacity_under = [](const std::string& spec) {
    CAPTURE(spec);
    Database db;
    Configure(db, spec);
    const rocksdb::ColumnFamilyOptions before = db.options;
    REQUIRE_OK(rocksdb::GetColumnFamilyOptionsFromString(
        rocksdb::ConfigOptions(), before, "table_factory.block_cache=3M",
        &db.options));
    const auto cache = TableOptionsIn(db.options).block_cache;

    db.OpenAsConfigured();
    db.AddFile(0, kKeysPerFile);
    CHECK(db.CheckReads(kKeysPerFile, /*step=*/3) < 0.01 + kWasteByChance);
    CHECK(cache->GetUsage() > 10 * kKeysPerFile);
    if (spec == kBudget) CHECK(ReportOf(db).resized_files == 1);
    return cache->GetCapacity();
  };
  // Older releases accept the string, but keep the cache that they have.
  const size_t stock = capacity_under(kStock);
  CHECK(capacity_under(kBudget) == stock);
}

TEST_CASE("estimate-table-readers-mem has the resident indexes and filters") {
  const auto estimate_under = [](const std::string& spec) {
    Database db;
    db.table.block_size = 256;  // So that the indexes are as large as filters.
    db.table.index_block_restart_interval = 2;  // The same under each spec.
    OpenUnder(db, spec);
    FillLastLevel(db);
    MissAnywhere(db, kAllKeys, 8000);
    uint64_t bytes = 0;
    REQUIRE(db->GetIntProperty("rocksdb.estimate-table-readers-mem", &bytes));
    return static_cast<double>(bytes);
  };
  const double without_filters = estimate_under("");
  const auto ten_bits_per_key = Approx(kAllKeys * 10 / 8).epsilon(0.2);
  CHECK(estimate_under(kStock) - without_filters == ten_bits_per_key);
  CHECK(estimate_under("bloomline.budget:10") - without_filters ==
        ten_bits_per_key);
}

// Stock RocksDB has no such limit to compare with.
TEST_CASE("One size is one limit, with and without a transform") {
  constexpr uint64_t kLimit = 48 << 10;
  Database plain;
  Database transformed;
  OpenUnder(plain, "bloomline.budget:48KiB");
  OpenUnder(transformed, "bloomline.budget:48KiB,transform:ascii-lowercase");
  for (Database* const db : {&plain, &transformed}) FillLastLevel(*db);
  for (Database* const db : {&plain, &transformed}) {
    db->CheckReads(kAllKeys, /*step=*/7);
  }
  for (Database* const db : {&plain, &transformed}) {
    const BudgetReport report = ReportOf(*db);
    CHECK(report.resized_files == 2 * kFiles);
    CHECK(report.budget_bytes == kLimit);
    CHECK(report.used_bytes <= kLimit + kLimit / 50);
  }
}

}  // namespace
}  // namespace bloomline
