#include "seeks/seek_times.h"

#include <ctime>

#include "seeks/seek_reader.h"
#include "support/progress.h"
#include "support/wrong_answer.h"

namespace bloomline::bench {
namespace {

struct TimeMetrics {
  Metric stock;
  Metric ours;
  Metric ratio;
};

constexpr TimeMetrics kShortScanTimes = {
    {"short_stock_ns", "a short scan, ns: stock", 0},
    {"short_budget_ns", "  bloomline.budget", 0},
    {"short_ratio", "  over stock", 3}};
constexpr TimeMetrics kFullScanTimes = {
    {"full_stock_ns", "a row of a full scan, ns: stock", 1},
    {"full_budget_ns", "  bloomline.budget", 1},
    {"full_ratio", "  over stock", 3}};

}  // namespace

void TimeSeeks(const SeekShape& shape, const SeekScan& scan,
               const SeekStore& store, const SeekOptions& options,
               Table* table) {
  ShowProgress(std::string(shape.name) + ": timing scans in memory");
  const SeekRows& rows = store.rows();
  const size_t memory = 8 * store.file_bytes() + (size_t{8} << 20);
  const SeekReader readers[] = {{store, {"none", memory}, options},
                                {store, {kSeekBudget, memory}, options}};
  for (const SeekReader& reader : readers) {
    if (reader.CountAllRows() != rows.keys.size()) {
      throw WrongAnswer("a full scan found the wrong number of rows");
    }
  }
  // Only the budget learns from scans.
  Random random(options.seed, /*stream=*/4);
  for (size_t i = 0; i < options.windows * options.lookups; ++i) {
    readers[1].CheckScan(scan, rows.AnyTarget(random));
  }

  // `work` returns the rows that it found in `count` scans or rows.
  const auto time_both = [&](const TimeMetrics& metrics, size_t round,
                             size_t count, const auto& work) {
    double nanoseconds[2];
    size_t found[2];
    for (const size_t side : {round % 2, 1 - round % 2}) {
      const std::clock_t start = std::clock();
      found[side] = work(readers[side]);
      nanoseconds[side] = 1e9 * static_cast<double>(std::clock() - start) /
                          CLOCKS_PER_SEC / static_cast<double>(count);
    }
    if (found[0] != found[1]) throw WrongAnswer("a timed scan's rows differ");
    table->Add(shape.name, metrics.stock, nanoseconds[0]);
    table->Add(shape.name, metrics.ours, nanoseconds[1]);
    table->Add(shape.name, metrics.ratio, nanoseconds[1] / nanoseconds[0]);
  };
  std::vector<std::string> targets(options.lookups / 5 + 1);
  for (size_t round = 0; round < 15; ++round) {
    for (std::string& target : targets) target = rows.AnyTarget(random);
    time_both(kShortScanTimes, round, targets.size(),
              [&](const SeekReader& reader) {
                size_t found = 0;
                for (const std::string& target : targets) {
                  found += reader.CountRows(scan, target);
                }
                return found;
              });
  }
  for (size_t round = 0; round < 7; ++round) {
    time_both(kFullScanTimes, round, rows.keys.size(),
              [](const SeekReader& reader) { return reader.CountAllRows(); });
  }
}

}  // namespace bloomline::bench
