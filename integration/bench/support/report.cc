#include "support/report.h"

#include <fmt/core.h>
#include <rocksdb/version.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <nlohmann/json.hpp>
#include <thread>

#include "bloomline/internal/terminal.h"
#include "bloomline/version.h"

namespace bloomline::bench {
namespace {

#ifdef BLOOMLINE_BENCH_NATIVE_FILTERS
constexpr bool kNativeFilters = true;
#else
constexpr bool kNativeFilters = false;
#endif

std::string CpuName() {
  std::ifstream info("/proc/cpuinfo");
  for (std::string line; std::getline(info, line);) {
    const size_t separator = line.find(": ");
    if (line.rfind("model name", 0) == 0 && separator != std::string::npos) {
      return line.substr(separator + 2);
    }
  }
  return "unnamed CPU";
}

// The spread takes a fixed width, so that a column's medians line up.
std::string CellText(const Samples* samples, const Metric& metric,
                     bool has_spreads) {
  if (samples == nullptr) return has_spreads ? "-      " : "-";
  if (!has_spreads)
    return fmt::format("{:.{}f}", samples->median(), metric.decimals);
  const std::string spread =
      samples->spread() == 0
          ? ""
          : fmt::format("±{:.0f}%", std::ceil(100 * samples->spread()));
  return fmt::format("{:.{}f} {:<5}", samples->median(), metric.decimals,
                     spread);
}

}  // namespace

double Samples::median() const {
  std::vector<double> sorted = values_;
  std::sort(sorted.begin(), sorted.end());
  return (sorted[(sorted.size() - 1) / 2] + sorted[sorted.size() / 2]) / 2;
}

double Samples::spread() const {
  const auto [min, max] = std::minmax_element(values_.begin(), values_.end());
  return median() == 0 ? 0 : (*max - *min) / 2 / median();
}

void Table::Add(const std::string& subject, const Metric& metric,
                double value) {
  if (std::count(subjects_.begin(), subjects_.end(), subject) == 0) {
    subjects_.push_back(subject);
  }
  if (std::none_of(metrics_.begin(), metrics_.end(),
                   [&](const Metric& row) { return row.id == metric.id; })) {
    metrics_.push_back(metric);
  }
  cells_[{subject, metric.id}].Add(value);
}

const Samples* Table::Find(const std::string& subject,
                           const Metric& metric) const {
  const auto cell = cells_.find({subject, metric.id});
  return cell == cells_.end() ? nullptr : &cell->second;
}

bool Table::has_rounds() const {
  return std::any_of(cells_.begin(), cells_.end(), [](const auto& cell) {
    return cell.second.values().size() > 1;
  });
}

std::string DescribeMachine() {
  return fmt::format("{}, {} cores; Bloomline {} on {}; RocksDB {}, {}",
                     CpuName(), std::thread::hardware_concurrency(), Version(),
                     InstructionSet(), rocksdb::GetRocksVersionAsString(),
                     kNativeFilters
                         ? "with filters compiled for this CPU"
                         : "as packaged, which may understate its speed");
}

std::string ToText(const Table& table) {
  std::vector<std::vector<std::string>> rows = {{""}};
  for (const std::string& subject : table.subjects())
    rows[0].push_back(subject);
  for (const Metric& metric : table.metrics()) {
    auto& row = rows.emplace_back(1, std::string(metric.label));
    for (const std::string& subject : table.subjects()) {
      row.push_back(
          CellText(table.Find(subject, metric), metric, table.has_rounds()));
    }
  }
  std::string text = table.title() + '\n' +
                     internal::AlignColumns(rows, internal::Alignment::kRight);
  for (const std::string& note : table.notes()) text += note + '\n';
  return text;
}

std::string ToJson(const std::vector<std::string>& arguments,
                   const std::vector<Table>& tables) {
  using Json = nlohmann::ordered_json;
  Json report = {{"arguments", arguments},
                 {"cpu", CpuName()},
                 {"cores", std::thread::hardware_concurrency()},
                 {"instruction_set", InstructionSet()},
                 {"bloomline_version", Version()},
                 {"rocksdb_version", rocksdb::GetRocksVersionAsString()},
                 {"rocksdb_build", kNativeFilters ? "native" : "packaged"}};
  for (const Table& table : tables) {
    Json results;
    for (const std::string& subject : table.subjects()) {
      for (const Metric& metric : table.metrics()) {
        if (const Samples* samples = table.Find(subject, metric)) {
          results[subject][std::string(metric.id)] = {
              {"median", samples->median()},
              {"spread", samples->spread()},
              {"samples", samples->values()}};
        }
      }
    }
    report["tables"].push_back({{"id", table.id()},
                                {"keys", table.keys()},
                                {"title", table.title()},
                                {"notes", table.notes()},
                                {"results", results}});
  }
  // A file name among the arguments need not be UTF-8.
  return report.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace bloomline::bench
