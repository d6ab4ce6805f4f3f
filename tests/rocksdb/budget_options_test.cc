// A budget's spec, and what happens to it without its object.

#include <rocksdb/cache.h>
#include <rocksdb/convenience.h>
#include <rocksdb/utilities/options_util.h>

#include <numeric>
#include <set>
#include <sstream>

#include "budget_support.h"

namespace bloomline {
namespace {

TEST_CASE("A faulty budget is refused by its cause") {
  const auto [spec, cause] = GENERATE(table<std::string, std::string>({
      {"bloomline.auto:10", "expected a budget"},
      {"bloomline.budget:", "budget:BITS"},
      {"bloomline.budgets:5", "budget:BITS"},
      {"bloomline.budget:0.5", "1 to 24"},
      {"bloomline.budget:25", "1 to 24"},
      {"bloomline.budget:nan", "1 to 24"},
      {"bloomline.budget:512MB", "budget:512MiB"},
      {"bloomline.budget:MiB", "budget:512MiB"},
      {"bloomline.budget:-1GiB", "from 1KiB"},
      {"bloomline.budget:5,floor:6", "no more than the budget"},
      {"bloomline.budget:5,floor:2,floor:2", "twice"},
      {"bloomline.budget:5,last:none", "floor:, transform: or write:"},
      {"bloomline.budget:5,transform:unknown", "not registered"},
  }));
  std::shared_ptr<FilterBudget> budget;
  const rocksdb::Status status = NewFilterBudget(spec, &budget);
  CHECK(status.IsInvalidArgument());
  CHECK_THAT(status.ToString(), Catch::Contains(cause));
  CHECK(budget == nullptr);
}

TEST_CASE("UseBudget keeps the other table options, and refuses misuse") {
  const auto budget = NewBudget("bloomline.budget:2GiB");
  rocksdb::BlockBasedTableOptions table;
  table.block_cache = rocksdb::NewLRUCache(1 << 20);
  CHECK_THAT(UseFilter("bloomline.budget:5", &table).ToString(),
             Catch::Contains("UseBudget"));

  rocksdb::Options options;
  options.table_factory.reset(rocksdb::NewBlockBasedTableFactory(table));
  CHECK(UseBudget(nullptr, &options).IsInvalidArgument());
  REQUIRE_OK(UseBudget(budget, &options));
  REQUIRE_OK(UseBudget(budget, &options));
  CHECK(options.listeners.size() == 1);
  CHECK(options.table_factory->GetOptions<rocksdb::BlockBasedTableOptions>()
            ->block_cache == table.block_cache);
  REQUIRE_OK(VerifyFilterPolicy(options, "bloomline.budget:2GiB"));

  rocksdb::Options plain;
  plain.table_factory.reset(rocksdb::NewPlainTableFactory());
  CHECK(UseBudget(budget, &plain).IsInvalidArgument());
  CHECK(plain.listeners.empty());

  Database other;
  other.Open("bloomline.auto:10");
  BudgetReport report;
  CHECK(GetBudgetReport(*budget, *other, &report).IsInvalidArgument());
  CHECK(RewriteWorstFiles(*budget, *other, {}, 1).IsInvalidArgument());
}

std::string TableSection(const std::string& folder) {
  std::string name;
  REQUIRE_OK(rocksdb::GetLatestOptionsFileName(folder, rocksdb::Env::Default(),
                                               &name));
  std::istringstream file(ContentsOf(folder + "/" + name));
  std::set<std::string> lines;
  bool is_in_section = false;
  for (std::string line; std::getline(file, line);) {
    is_in_section |= line.rfind("[TableOptions", 0) == 0;
    if (is_in_section) lines.insert(line);
  }
  return std::accumulate(lines.begin(), lines.end(), std::string());
}

TEST_CASE("The OPTIONS file holds the user's own table options") {
  Database db;
  db.table.block_size = 1234;
  db.table.metadata_cache_options.partition_pinning =
      rocksdb::PinningTier::kNone;
  db.Open("bloomline.budget:6");
  const std::string without_budget = TableSection(db.path());
  db.Open(NewBudget("bloomline.budget:6"));
  CHECK(TableSection(db.path()) == without_budget);
  CHECK_THAT(without_budget, Catch::Contains("block_size=1234"));
}

TEST_CASE("A budget stays in force when SetOptions changes a table option") {
  Database db;
  const auto budget = NewBudget("bloomline.budget:4");
  db.Open(budget);
  REQUIRE_OK(
      db->SetOptions({{"block_based_table_factory", "{block_size=999}"}}));
  REQUIRE_OK(VerifyFilterPolicy(db->GetOptions(), "bloomline.budget:4"));
  CHECK_THAT(TableSection(db.path()), Catch::Contains("block_size=999"));
  FillLastLevel(db);
  RequireMemoryToFollow(*budget, db);
}

TEST_CASE(
    "Where nothing can be resized, filters get the average, and both the "
    "report and the log say why") {
  Database db;
  std::string cause;
  SECTION("No cache") {
    db.table.no_block_cache = true;
    cause = "no block cache";
  }
  SECTION("Mapped files") {
    db.options.allow_mmap_reads = true;
    cause = "allow_mmap_reads";
  }
  SECTION("No secondary tier") {
    db.options.lowest_used_cache_tier = rocksdb::CacheTier::kVolatileTier;
    cause = "kVolatileTier";
  }
  const auto budget = NewBudget("bloomline.budget:7");
  db.Open(budget);
  db.AddFile(0, kKeysPerFile);
  CHECK(StoredIn(*db).bits_per_key() == Approx(7).epsilon(0.02));
  CHECK(db.CheckReads(kKeysPerFile) < 0.015);
  const BudgetReport report = ReportOf(*budget, *db);
  CHECK_THAT(report.warnings.at(0), Catch::Contains(cause));
  CHECK(static_cast<double>(report.used_bytes) == StoredIn(*db).bytes);
  CHECK(report.worst_files.empty());
  db.Close();
  const std::string log = ContentsOf(db.path() + "/LOG");
  CHECK(log.find(cause, log.find("only half in force")) != std::string::npos);
}

TEST_CASE("Without its listener, a budget is in force") {
  Database db;
  REQUIRE_OK(UseBudget(NewBudget("bloomline.budget:7"), &db.options));
  db.options.listeners.clear();
  db.OpenAsConfigured();
  db.AddFile(0, kKeysPerFile);
  CHECK(StoredIn(*db).bits_per_key() > 15);
  CHECK(db.CheckReads(kKeysPerFile) < 0.015);
  CHECK(db.Report().warnings.empty());
  REQUIRE_OK(VerifyFilterPolicy(db->GetOptions()));
}

}  // namespace
}  // namespace bloomline
