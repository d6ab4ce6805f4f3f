#include "budget/advice.h"

#include <algorithm>
#include <cmath>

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

}  // namespace

void AddTotals(const FilterPool& pool, const WasteCurve& curve,
               double wasted_reads, double weight, BudgetReport* report) {
  const FilterPool::Totals totals = pool.totals();
  report->budget_bytes += totals.limit;
  report->used_bytes += totals.used;
  report->lookups += totals.recent_lookups;
  report->reloads += weight * totals.reloads;
  report->reloaded_bytes += weight * totals.reloaded_bytes;
  if (totals.recent_lookups == 0) return;
  // More memory does nothing for the files whose filter is not in the pool.
  const double earlier = totals.other_wasted_reads;
  const auto used = static_cast<double>(totals.used);
  report->earlier_wasted_reads += weight * earlier;
  report->wasted_reads += weight * (earlier + wasted_reads);
  report->wasted_reads_in_twice +=
      weight * (earlier + std::min(curve.At(2 * used), wasted_reads));
  report->wasted_reads_in_half += weight * (earlier + curve.At(used / 2));
}

void AddSeeks(const SeekPool& pool, BudgetReport* report) {
  const SeekPool::Totals totals = pool.totals();
  report->seek_filter_bytes += totals.bytes;
  report->seeks += totals.recent_seeks;
  if (totals.recent_seeks == 0) return;
  const double weight = static_cast<double>(totals.recent_seeks) /
                        static_cast<double>(report->seeks);
  const auto average = [weight](double& mean, double figure) {
    mean += weight * (figure - mean);
  };
  average(report->wasted_seek_reads, totals.wasted);
  average(report->wasted_seek_reads_in_twice, totals.wasted_in_twice);
  average(report->saved_seek_reads, totals.saved);
}

std::vector<std::string> WarningsAbout(const BudgetReport& report) {
  std::vector<std::string> warnings;
  const bool can_judge = report.lookups >= kLookupsToJudge;
  if (can_judge &&
      report.wasted_reads - report.wasted_reads_in_twice > kManyReads) {
    warnings.push_back(
        "filters waste " + Whole(1000 * report.wasted_reads) +
        " reads per 1000 lookups, and would waste " +
        Whole(1000 * report.wasted_reads_in_twice) +
        " in twice the memory: enlarge the block cache, or the budget if it "
        "has a number");
  }
  if (can_judge && report.earlier_wasted_reads > 2 * kManyReads) {
    warnings.push_back(
        "files whose filter is stock, missing or damaged waste " +
        Whole(1000 * report.earlier_wasted_reads) +
        " reads per 1000 lookups: rewrite them with RewriteWorstFiles() or "
        "CompactRange()");
  }
  if (report.reloaded_bytes > kManyReloadedBytes) {
    warnings.push_back(
        "filters are read again at " + Whole(report.reloaded_bytes / 1024) +
        " KiB per lookup: enlarge the block cache, raise max_open_files, or "
        "rewrite the files from before the budget with RewriteWorstFiles()");
  }
  return warnings;
}

std::string WarningAbout(const IndexLoad& indexes) {
  if (2 * indexes.in_use <= indexes.cache ||
      4 * indexes.stored < indexes.in_use) {
    return "";
  }
  const std::string cure =
      indexes.has_own_encoding
          ? "leave index_type and index_block_restart_interval to the budget, "
            "or "
      : 4 * indexes.earlier > indexes.stored
          ? "give the files from before the budget a compact index, by "
            "CompactRange() with kForce; or "
          : "";
  return "indexes take " + std::to_string(indexes.in_use >> 10) +
         " KiB of a block cache of " + std::to_string(indexes.cache >> 10) +
         " KiB: " + cure + "raise block_size, or enlarge the cache";
}

void LogTotals(const char* spec, const FilterPool& pool, const SeekPool& seeks,
               const IndexLoad& indexes, rocksdb::Logger* log) {
  const FilterPool::Survey survey = pool.last_survey();
  BudgetReport report;
  AddTotals(pool, survey.curve, survey.wasted_reads, /*weight=*/1, &report);
  rocksdb::Log(
      rocksdb::INFO_LEVEL, log,
      "%s: filters take %.2f MiB of %.2f. Per 1000 lookups: %.2f wasted reads "
      "(%.2f in twice the memory, %.2f in half; %.2f in files that it cannot "
      "resize), and %.2f filter reloads of %.0f KiB in all",
      spec, static_cast<double>(report.used_bytes) / 0x1p20,
      static_cast<double>(report.budget_bytes) / 0x1p20,
      1000 * report.wasted_reads, 1000 * report.wasted_reads_in_twice,
      1000 * report.wasted_reads_in_half, 1000 * report.earlier_wasted_reads,
      1000 * report.reloads, 1000 * report.reloaded_bytes / 1024);
  AddSeeks(seeks, &report);
  if (report.seeks > 0) {
    rocksdb::Log(
        rocksdb::INFO_LEVEL, log,
        "%s: seek filters take %.2f MiB. Per 1000 seeks: %.0f reads saved, and "
        "%.0f wasted (%.0f in twice the memory)",
        spec, static_cast<double>(report.seek_filter_bytes) / 0x1p20,
        1000 * report.saved_seek_reads, 1000 * report.wasted_seek_reads,
        1000 * report.wasted_seek_reads_in_twice);
  }
  if (const std::string warning = WarningAbout(indexes); !warning.empty()) {
    rocksdb::Log(rocksdb::WARN_LEVEL, log, "%s: %s", spec, warning.c_str());
  }
  for (const std::string& warning : WarningsAbout(report)) {
    rocksdb::Log(rocksdb::WARN_LEVEL, log, "%s: %s", spec, warning.c_str());
  }
}

}  // namespace bloomline::internal
