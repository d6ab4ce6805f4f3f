// A budget's spec, and what happens to it without its object.

#include <rocksdb/cache.h>
#include <rocksdb/convenience.h>
#include <rocksdb/utilities/options_util.h>

#include "budget_support.h"

namespace bloomline {
namespace {

TEST_CASE("A faulty budget is refused by its cause") {
  const auto [spec, cause] = GENERATE(table<std::string, std::string>({
      {"bloomline.auto:10", "expected a budget"},
      {"bloomline.budget", "budget:BITS"},
      {"bloomline.budgets:5", "budget:BITS"},
      {"bloomline.budget:0.5", "1 to 24"},
      {"bloomline.budget:25", "1 to 24"},
      {"bloomline.budget:nan", "1 to 24"},
      {"bloomline.budget:512MB", "budget:512MiB"},
      {"bloomline.budget:MiB", "budget:512MiB"},
      {"bloomline.budget:-1GiB", "from 1KiB"},
      {"bloomline.budget:5,floor:6", "no more than the budget"},
      {"bloomline.budget:5,floor:2,floor:2", "twice"},
      {"bloomline.budget:5,last:none", "floor: or transform:"},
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

TEST_CASE("An OPTIONS file that names a budget loads without it") {
  const std::string spec =
      GENERATE("bloomline.budget:7,floor:2", "bloomline.budget:1MiB");
  Database db;
  db.Open(NewBudget(spec));
  db.AddFile(0, kAllKeys);
  db.Close();

  rocksdb::DBOptions loaded;
  std::vector<rocksdb::ColumnFamilyDescriptor> families;
  REQUIRE_OK(rocksdb::LoadLatestOptions({}, db.path(), &loaded, &families));
  CHECK(loaded.listeners.empty());
  CHECK_THAT(VerifyFilterPolicy(families[0].options, spec).ToString(),
             Catch::Contains("UseBudget"));

  db.options.listeners.clear();
  db.table = *families[0]
                  .options.table_factory
                  ->GetOptions<rocksdb::BlockBasedTableOptions>();
  db.Open();
  db.Compact(0, 6);
  CHECK(db.Report().groups.at(0).policy == spec);
  CHECK(TotalsOf(*db).bits_per_key() == Approx(7).epsilon(0.02));
  CHECK(db.CheckReads(kAllKeys) < 0.015);
}

TEST_CASE("A cached filter outlives its budget") {
  Database db;
  db.table.block_cache = rocksdb::NewLRUCache(8 << 20);
  db.table.cache_index_and_filter_blocks = true;
  db.Open(NewBudget("bloomline.budget:7"));
  db.AddFile(0, kAllKeys);
  db.CheckReads(kAllKeys);

  db.options.listeners.clear();
  db.Open("bloomline.auto:10");
  CHECK(db.CheckReads(kAllKeys) < 0.015);
  db.Open(NewBudget("bloomline.budget:3"));
  CHECK(db.CheckReads(kAllKeys) < 0.015);
}

}  // namespace
}  // namespace bloomline
