#include <cmath>

#include "bloomline/builder.h"
#include "bloomline/filter.h"
#include "commands/commands.h"
#include "database/database.h"
#include "output/console.h"
#include "output/report.h"

namespace bloomline::cli {
namespace {

Status PlanBytes(const Kind& kind, uint64_t keys, double rate,
                 uint64_t* bytes) {
  if (!kind.frozen()) {
    FilterStats stats;
    const Status status = Filter::Plan({kind.kind, keys, rate}, &stats);
    *bytes = stats.bytes;
    return status;
  }
  if (keys > Builder::kMaxKeys) {
    return {Status::Code::kLimitExceeded, "holds at most 4 billion keys"};
  }
  Sizing sizing;
  const Status status = Sizing::ForRate(kind.layout, rate, &sizing);
  *bytes = sizing.EstimateBytes(keys);
  return status;
}

bool PlanFolder(const Options& options) {
  if (options.rate)
    return Fail("--rate is for a number of keys; for a folder, name specs");
  const std::vector<std::string> usual = {"bloomfilter:10", "ribbonfilter:10",
                                          "bloomline.auto:10"};
  Report report;
  return PlanDatabase(options.file,
                      options.specs.empty() ? usual : options.specs, &report) &&
         PrintReport(report, options.json);
}

}  // namespace

Exit Plan(const Options& options) {
  if (!options.capacity) return ExitFor(PlanFolder(options));
  if (!options.specs.empty()) {
    return ExitFor(Fail("'" + options.specs[0] +
                        "' is one argument too many: specs are for a folder"));
  }
  const uint64_t keys = *options.capacity;
  const double rate = options.rate.value_or(kDefaultRate);
  // No filter of any design can do with less than log2(1 / rate) bits per key.
  const double bound = static_cast<double>(keys) * -std::log2(rate) / 8;

  Report report;
  report.fields = {
      Field::Count("capacity", keys), Field::Rate("target_rate", rate),
      Field::Bytes("bound_bytes", static_cast<uint64_t>(std::ceil(bound)))};
  report.table_name = "kinds";
  const auto add_row = [&](const char* name, std::optional<uint64_t> bytes,
                           const char* note) {
    std::optional<double> excess;
    if (bytes) excess = static_cast<double>(*bytes) / std::ceil(bound) - 1;
    report.table.push_back(
        {Field::Text("kind", name), Field::Bytes("bytes", bytes),
         Field::BitsPerKey(bytes, keys), Field::Rate("over_bound", excess),
         Field::Text("note", note)});
  };
  for (const Kind& kind : kKinds) {
    uint64_t bytes = 0;
    const Status status = PlanBytes(kind, keys, rate, &bytes);
    if (status.ok()) {
      add_row(kind.name, bytes, kind.use);
    } else {
      add_row(kind.name, std::nullopt, status.message());
    }
  }
  return ExitFor(PrintReport(report, options.json));
}

}  // namespace bloomline::cli
