#include "bloomline/internal/prediction.h"

#include <rocksdb/statistics.h>

#include "budget_support.h"

namespace bloomline {
namespace {

// A last level, a sparse one over half of it, and a file in level 0.
void WriteTree(Database& db) {
  FillLastLevel(db);
  db.AddFile(0, kAllKeys / 2, 2);
  db.Compact(0, 5);
  db.AddFile(1, kAllKeys, 3);
}

void RequireNear(const internal::Prediction& predicted, Database& db) {
  constexpr int kLookups = 10 * kAllKeys;
  REQUIRE_OK(db.options.statistics->Reset());
  Miss(*db, 0, kAllKeys, kLookups);
  const auto wasted = static_cast<double>(db.options.statistics->getTickerCount(
      rocksdb::BLOOM_FILTER_FULL_POSITIVE));
  CHECK(predicted.wasted_reads == Approx(wasted / kLookups).epsilon(0.1));
  CHECK(predicted.bytes == Approx(TotalsOf(*db).bytes).epsilon(0.05));
}

TEST_CASE("A prediction is within a tenth of a real rewrite") {
  const std::vector<std::string> specs = {"bloomfilter:8", "ribbonfilter:7",
                                          "bloomline.auto:7",
                                          "bloomline.budget:6", "none"};
  Database today;
  today.Open("ribbonfilter:6:-1");
  WriteTree(today);
  std::vector<internal::FamilyPredictions> predictions;
  REQUIRE_OK(internal::PredictFilters(*today, {today->DefaultColumnFamily()},
                                      specs, &predictions));
  const internal::FamilyPredictions& family = predictions.at(0);
  RequireNear(family.today, today);
  CHECK(family.by_spec.at(4).wasted_reads == Approx(2.5).epsilon(0.05));

  for (size_t i = 0; i < 3; ++i) {
    CAPTURE(specs[i]);
    Database db;
    db.Open(specs[i]);
    WriteTree(db);
    RequireNear(family.by_spec.at(i), db);
  }

  Database db;
  db.Open("");
  WriteTree(db);
  const auto budget = NewBudget(specs[3]);
  db.Open(budget);
  REQUIRE_OK(RewriteWorstFiles(*budget, *db, {}, kAllBytes));
  RequireNear(family.by_spec.at(3), db);
}

}  // namespace
}  // namespace bloomline
