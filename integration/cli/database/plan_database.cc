#include <cmath>

#include "bloomline/internal/prediction.h"
#include "database/database.h"
#include "database/read_only_database.h"

namespace bloomline::cli {
namespace {

void AddPrediction(const std::string& family, double keys,
                   const std::string& spec,
                   const internal::Prediction& prediction, Report* report) {
  const auto bytes = static_cast<uint64_t>(std::round(prediction.bytes));
  report->table.push_back({
      Field::Text("column_family", family),
      Field::Text("spec", spec),
      Field::Bytes("bytes", bytes),
      Field::BitsPerKey(bytes, static_cast<uint64_t>(keys)),
      Field::Number("wasted_reads", prediction.wasted_reads),
  });
}

}  // namespace

bool PlanDatabase(const std::string& path,
                  const std::vector<std::string>& specs, Report* report) {
  ReadOnlyDatabase database(path);
  if (!database.Open()) return false;
  std::vector<internal::FamilyPredictions> predictions;
  const rocksdb::Status status = internal::PredictFilters(
      database.db(), database.families(), specs, &predictions);
  if (status.IsInvalidArgument()) return Fail(status.getState());
  if (!database.Check(status)) return false;

  report->fields = {
      Field::Text("database", path),
      Field::Text(
          "assumes",
          "uniform misses; wasted reads are per lookup of an absent key")};
  report->table_name = "plans";
  for (size_t i = 0; i < predictions.size(); ++i) {
    const std::string& name = database.families()[i]->GetName();
    const internal::FamilyPredictions& family = predictions[i];
    AddPrediction(name, family.keys, "today", family.today, report);
    for (size_t spec = 0; spec < specs.size(); ++spec) {
      AddPrediction(name, family.keys, specs[spec], family.by_spec[spec],
                    report);
    }
    if (!family.knows_key_order) {
      report->warnings.push_back(
          name +
          " has a comparator of its own, so each of its sorted runs is "
          "taken to span all its keys");
    }
  }
  return true;
}

}  // namespace bloomline::cli
