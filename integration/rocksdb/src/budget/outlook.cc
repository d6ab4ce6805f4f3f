#include "budget/outlook.h"

#include <rocksdb/env.h>

#include <cmath>
#include <map>
#include <set>

#include "budget/open_table.h"

namespace bloomline::internal {
namespace {

// Per lookup. Bloom filters that fit waste about this much in five sorted runs.
constexpr double kManyReads = 0.05;
// The same cost in bytes of filters, about.
constexpr double kManyReloadedBytes = 2048;
// Before this many lookups, the estimates are mostly guesses.
constexpr uint64_t kLookupsToJudge = 2000;

std::string Whole(double number) {
  return std::to_string(std::llround(number));
}

void Log(const std::string& spec, const BudgetReport& report,
         rocksdb::Logger* log) {
  rocksdb::Log(
      rocksdb::INFO_LEVEL, log,
      "%s: filters take %.2f MiB of %.2f. Per 1000 lookups: %.2f "
      "wasted reads (%.2f in twice the memory, %.2f in half), and %.2f "
      "filter reloads of %.0f KiB in all",
      spec.c_str(), static_cast<double>(report.used_bytes) / 0x1p20,
      static_cast<double>(report.budget_bytes) / 0x1p20,
      1000 * report.wasted_reads, 1000 * report.wasted_reads_in_twice,
      1000 * report.wasted_reads_in_half, 1000 * report.reloads,
      1000 * report.reloaded_bytes / 1024);
  for (const std::string& warning : WarningsAbout(report)) {
    rocksdb::Log(rocksdb::WARN_LEVEL, log, "%s: %s", spec.c_str(),
                 warning.c_str());
  }
}

}  // namespace

void AddOutlook(const FilterPool& pool, double weight, BudgetReport* report) {
  const FilterPool::Totals totals = pool.totals();
  report->budget_bytes += totals.limit;
  report->used_bytes += totals.used;
  report->lookups += totals.recent_lookups;
  report->reloads += weight * totals.reloads;
  report->reloaded_bytes += weight * totals.reloaded_bytes;
  if (totals.recent_lookups == 0) return;
  const WasteCurve waste = pool.Waste();
  const auto used = static_cast<double>(totals.used);
  report->wasted_reads += weight * pool.WastedReads();
  report->wasted_reads_in_twice += weight * waste.At(2 * used);
  report->wasted_reads_in_half += weight * waste.At(used / 2);
}

std::vector<std::string> WarningsAbout(const BudgetReport& report) {
  std::vector<std::string> warnings;
  if (report.lookups >= kLookupsToJudge &&
      report.wasted_reads - report.wasted_reads_in_twice > kManyReads) {
    warnings.push_back(
        "filters waste " + Whole(1000 * report.wasted_reads) +
        " reads per 1000 lookups, and would waste " +
        Whole(1000 * report.wasted_reads_in_twice) +
        " in twice the memory: enlarge the block cache, or the budget if it "
        "has a number");
  }
  if (report.reloaded_bytes > kManyReloadedBytes) {
    warnings.push_back(
        "filters are read again at " + Whole(report.reloaded_bytes / 1024) +
        " KiB per lookup: enlarge the block cache, or rewrite the files from "
        "before the budget with RewriteWorstFiles()");
  }
  return warnings;
}

void LogOutlooks(FilterBudget& budget) {
  std::map<const FilterPool*, BudgetReport> reports;
  const auto pools = budget.Pools();
  for (const auto& pool : pools) AddOutlook(*pool, 1, &reports[pool.get()]);

  std::set<std::pair<std::string, const FilterPool*>> served;
  budget.tables().ForEach(budget.mutex(), [&](const OpenTable& table) {
    // RocksDB closes its tables before its log, and a table waits for this
    // mutex to close. So the log of a table's own writer is still open.
    const Folder& folder = table.folder();
    if (!table.is_new() || !served.emplace(folder.path, &folder.pool).second) {
      return;
    }
    if (const auto log = BudgetListener::LogOf(folder.path)) {
      Log(budget.spec(), reports[&folder.pool], log.get());
    }
  });
}

}  // namespace bloomline::internal
