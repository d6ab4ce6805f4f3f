#include "seeks/seek_counts.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "seeks/seek_reader.h"
#include "support/progress.h"

namespace bloomline::bench {
namespace {

constexpr char kBestStockColumn[] = "best stock";
constexpr char kExtractorColumn[] = "prefix extractor";
constexpr char kRatioColumn[] = "over best stock";

struct SeekWindow {
  double reads = 0;  // These two are per scan.
  double kib = 0;
  double filter_mib = 0;
};

using SeekWindows = std::vector<SeekWindow>;

// The mean of the last third.
SeekWindow SettledFigures(const SeekWindows& windows) {
  const size_t count = (windows.size() + 2) / 3;
  SeekWindow mean;
  for (size_t i = windows.size() - count; i < windows.size(); ++i) {
    mean.reads += windows[i].reads / static_cast<double>(count);
    mean.kib += windows[i].kib / static_cast<double>(count);
  }
  return mean;
}

// In a cache that holds everything, neither side reads.
double ReadRatio(double ours, double stock) {
  constexpr double kNextToNothing = 1e-6;
  return (ours + kNextToNothing) / (stock + kNextToNothing);
}

// One kind of scan on one shape.
struct SeekCase {
  // From a new opening, whose own reads count in the first window unless there
  // is a warm-up. Each window has the same scans and writes under every tuning.
  SeekWindows Run(const SeekStore& store, const SeekTuning& tuning,
                  size_t warm_up, size_t count, size_t scans) const {
    ShowProgress(fmt::format("{}, {}: {}", shape.name, scan.name, tuning.spec));
    SeekReader reader(store, tuning, options);
    WatchedFiles& files = reader.files();
    if (shape.has_writes) files.WatchOnlyThisThread();
    Random random(options.seed, /*stream=*/5);
    for (size_t i = 0; i < warm_up; ++i) {
      reader.CheckScan(scan, store.rows().AnyTarget(random));
    }
    random = Random(options.seed, /*stream=*/3);
    SeekWindows windows;
    uint64_t blocks = warm_up > 0 ? files.blocks() : 0;
    uint64_t bytes = warm_up > 0 ? files.bytes() : 0;
    const auto growth_per_scan = [scans](uint64_t now, uint64_t& before) {
      return static_cast<double>(now - std::exchange(before, now)) /
             static_cast<double>(scans);
    };
    while (windows.size() < count) {
      for (size_t i = 0; i < scans; ++i) {
        if (shape.has_writes) reader.Overwrite(random);
        reader.CheckScan(scan, store.rows().AnyTarget(random));
      }
      windows.push_back({growth_per_scan(files.blocks(), blocks),
                         growth_per_scan(files.bytes(), bytes) / 1024,
                         reader.FilterMebibytes()});
    }
    return windows;
  }

  // Each scan reads about a block or more, so these fill the cache twice over.
  size_t WarmUpScans() const { return options.memory / 2048; }

  // Short runs are enough to rank stock settings, as only their cache warms up.
  SeekTuning BestTuning(const SeekStore& store, size_t memory) const {
    SeekTuning best;
    double least = HUGE_VAL;
    for (const std::string spec : {"none", kSeekPeer}) {
      if (store.has_prefix_extractor() && spec != kSeekPeer) continue;
      for (const double ratio : {0.5, 0.9}) {
        const SeekTuning tuning = {spec, memory, ratio};
        const double reads =
            Run(store, tuning, WarmUpScans(), 1, options.lookups / 10)
                .back()
                .reads;
        if (reads >= least) continue;
        least = reads;
        best = tuning;
      }
    }
    return best;
  }

  // One window is enough for stock. Writes change the tree from window to
  // window, so under them it runs as many as the budget.
  SeekWindows RunStock(const SeekStore& store, const SeekTuning& tuning) const {
    return Run(store, tuning, WarmUpScans(),
               shape.has_writes ? options.windows : 1, options.lookups);
  }

  const SeekShape& shape;
  const SeekScan& scan;
  const SeekOptions& options;
};

}  // namespace

void CountSeekReads(const SeekShape& shape, const SeekScan& scan,
                    const SeekStore& store, const SeekStore* prefixed,
                    const SeekOptions& options, Table* table) {
  const SeekCase run = {shape, scan, options};
  const auto add = [&](const char* column, const SeekWindows& windows) {
    const SeekWindow settled = SettledFigures(windows);
    table->Add(column, scan.reads, settled.reads);
    table->Add(column, scan.kib, settled.kib);
    return settled;
  };
  const SeekTuning tuning = run.BestTuning(store, options.memory);
  const SeekWindows stock = run.RunStock(store, tuning);
  const SeekWindow peer = add(kBestStockColumn, stock);
  if (prefixed != nullptr) {
    add(kExtractorColumn,
        run.RunStock(*prefixed, run.BestTuning(*prefixed, options.memory)));
  }
  const SeekWindows ours =
      run.Run(store, {kSeekBudget, options.memory}, /*warm_up=*/0,
              options.windows, options.lookups);
  const SeekWindow own = add(kSeekBudget, ours);
  const double settled_ratio = ReadRatio(own.reads, peer.reads);

  double worst = 0;
  size_t unsettled_windows = 0;
  std::string history;
  for (size_t i = 0; i < ours.size(); ++i) {
    const double ratio =
        ReadRatio(ours[i].reads, stock[std::min(i, stock.size() - 1)].reads);
    worst = std::max(worst, ratio);
    if (unsettled_windows == i && ratio > 1.05 * settled_ratio) {
      ++unsettled_windows;
    }
    history += fmt::format(" {:.2f}", ratio);
  }
  table->Add(kRatioColumn, scan.reads, settled_ratio);
  table->Add(kRatioColumn, scan.kib, ReadRatio(own.kib, peer.kib));
  table->Add(kRatioColumn, scan.worst_window, worst);
  table->Add(kSeekBudget, scan.settling,
             static_cast<double>(unsettled_windows * options.lookups));
  table->Note(fmt::format(
      "{}: the best stock is {} at high_pri_pool_ratio {}. The budget ends "
      "with {:.2f} MiB of seek filters. Its windows over stock's:{}",
      scan.name, tuning.spec, tuning.high_pri_pool_ratio,
      ours.back().filter_mib, history));
}

}  // namespace bloomline::bench
