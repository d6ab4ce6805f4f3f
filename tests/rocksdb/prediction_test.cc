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

void RequireNear(const internal::Prediction& predicted, Database& db,
                 double bytes) {
  double wasted_reads = 0;
  for (int file = 0; file < kFiles; ++file) {
    wasted_reads += MissIn(db, file, kKeysPerFile) / kFiles;
  }
  CHECK(predicted.wasted_reads == Approx(wasted_reads).epsilon(0.15));
  CHECK(predicted.bytes == Approx(bytes).epsilon(0.05));
}

TEST_CASE("A prediction is close to a real rewrite") {
  const std::vector<std::string> specs = {"bloomfilter:8", "ribbonfilter:7",
                                          "bloomline.auto:7", "none"};
  Database today;
  today.Open("ribbonfilter:6:-1");
  WriteTree(today);
  std::vector<internal::FamilyPredictions> predictions;
  REQUIRE_OK(internal::PredictFilters(*today, {today->DefaultColumnFamily()},
                                      specs, &predictions));
  const internal::FamilyPredictions& family = predictions.at(0);
  RequireNear(family.today, today, StoredIn(*today).bytes);
  CHECK(family.by_spec.at(3).wasted_reads == Approx(2.5).epsilon(0.05));

  for (size_t i = 0; i < 3; ++i) {
    CAPTURE(specs[i]);
    Database db;
    db.Open(specs[i]);
    WriteTree(db);
    RequireNear(family.by_spec.at(i), db, StoredIn(*db).bytes);
  }
}

TEST_CASE("A prediction for a budget is refused, and points to the report") {
  const std::string spec = GENERATE("bloomline.budget", "bloomline.budget:4",
                                    "bloomline.budget:512MiB,floor:3");
  Database db;
  db.Open("bloomfilter:10");
  std::vector<internal::FamilyPredictions> predictions;
  const rocksdb::Status status = internal::PredictFilters(
      *db, {db->DefaultColumnFamily()}, {"bloomfilter:10", spec}, &predictions);
  CHECK(status.IsInvalidArgument());
  CHECK_THAT(status.ToString(), HasSubstring("GetBudgetReport"));
}

TEST_CASE(
    "A prediction is for a filter in every file, whatever today's options") {
  Database db;
  db.options.optimize_filters_for_hits = true;
  db.Open("bloomfilter:10");
  FillLastLevel(db);
  std::vector<internal::FamilyPredictions> predictions;
  REQUIRE_OK(internal::PredictFilters(*db, {db->DefaultColumnFamily()},
                                      {"bloomfilter:10", "bloomline.auto:10"},
                                      &predictions));
  CHECK(predictions.at(0).today.wasted_reads == Approx(1).epsilon(0.05));
  for (const internal::Prediction& under_spec : predictions.at(0).by_spec) {
    CHECK(under_spec.wasted_reads < 0.011);
  }
}

}  // namespace
}  // namespace bloomline
