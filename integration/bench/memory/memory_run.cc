#include "memory/memory_run.h"

#include <fmt/core.h>

#include <optional>

#include "memory/expert.h"

namespace bloomline::bench {
namespace {

constexpr Metric kDefaultKib{"default_kib", "  KiB", 1};
constexpr Metric kPeerKib{"best_stock_kib", "  KiB", 2};
constexpr Metric kOurKib{"budget_kib", "  KiB", 2};
constexpr Metric kOverPeer{"over_best_stock", "  reads over the expert's", 3};
constexpr Metric kOverPeerKib{"kib_over_best_stock",
                              "  bytes over the expert's", 3};
constexpr Metric kReadsBefore{"before_reads", "  reads before the burst", 4};
constexpr Metric kBeforeOverPeer{"before_over_best_stock",
                                 "  those over the expert's", 3};
constexpr Metric kFilterMib{"filter_mib", "  filters, MiB", 1};
constexpr Metric kSwing{"swing_mib", "  their highest less their lowest", 2};
constexpr Metric kOverFixed{"over_best_fixed",
                            "  reads over the best fixed share's", 2};
constexpr Metric kFixedMib{"best_fixed_mib", "  that share, MiB", 1};
constexpr Metric kAfterChange{"over_best_fixed_after_change",
                              "  the same, after another workload", 2};

// Among eighths of the memory, up to the 3/4 that a fixed budget may take.
Outcome BestFixedShare(const Cell& cell, size_t memory) {
  // A budget with a number leaves the indexes to RocksDB, which needs this.
  Tuning tuning;
  tuning.high_pri_percent = 97;
  Outcome best = {HUGE_VAL};
  for (size_t eighths = 1; eighths <= 6; ++eighths) {
    tuning.spec = fmt::format("{}:{}KiB", kOurSpec, memory * eighths / 8 >> 10);
    const Outcome outcome = cell.Measure(tuning);
    if (outcome.reads < best.reads) best = outcome;
  }
  return best;
}

void AddCell(StoreShelf& shelf, const Mix& mix, Memory memory,
             const MemoryOptions& options, Table* table) {
  const double mib = static_cast<double>(memory.bytes) / 0x1p20;
  const std::string column = fmt::format("{:.3g} MiB", mib);
  const auto add = [&](const Metric& metric, double value) {
    table->Add(column, metric, value);
  };
  const Cell cell(shelf, mix, memory, options.lookups, options.seed);
  const Outcome plain = cell.Measure({kDefaultSpec});
  const Expert peer = FindExpert(cell);
  const Outcome own = cell.Measure({kOurSpec});
  if (!own.fits) throw std::runtime_error("the budget overfills its cache");
  add(kTotalMemory, mib);
  add(kDefaultReads, plain.reads);
  add(kDefaultKib, plain.kib);
  add(kPeerReads, peer.outcome.reads);
  add(kPeerKib, peer.outcome.kib);
  add(kOurReads, own.reads);
  add(kOurKib, own.kib);
  add(kOverPeer, own.reads / peer.outcome.reads);
  add(kOverPeerKib, own.kib / peer.outcome.kib);
  if (mix.extra == Mix::kBurst) {
    add(kReadsBefore, own.earlier_reads);
    add(kBeforeOverPeer, own.earlier_reads / peer.outcome.earlier_reads);
  }
  add(kFilterMib, own.most_filter_mib);
  add(kSwing, own.most_filter_mib - own.least_filter_mib);
  table->Note("The expert's setting in " + column + " is " +
              Describe(peer.tuning, memory.cache) + ".");
  if (!options.checks_share) return;
  const Outcome fixed = BestFixedShare(cell, memory.bytes);
  // Of the plain mixes, this is the least like the cell's.
  const Mix& other = kMixes[(&mix - kMixes + 2) % kPlainMixes];
  add(kFixedMib, fixed.most_filter_mib);
  add(kOverFixed, own.reads / fixed.reads);
  add(kAfterChange, cell.Measure({kOurSpec}, &other).reads / fixed.reads);
}

}  // namespace

void RunInFixedMemory(const MemoryOptions& options,
                      const std::function<void(Table)>& publish) {
  std::vector<size_t> memories = options.memories;
  if (memories.empty()) {
    for (const uint64_t bits_per_key : {7, 17, 50}) {
      memories.push_back(options.keys * bits_per_key / 8);
    }
  }
  // A shelf can hold dozens of stores, so only one is kept at a time.
  std::optional<StoreShelf> shelf;
  for (const Mix* const mix : options.mixes) {
    if (!shelf || shelf->shape().schema != mix->schema) {
      shelf.emplace(
          StoreShape::InScale(mix->schema, options.keys, options.folder));
    }
    for (const CacheKind cache : options.caches) {
      Table table(mix->name, options.keys,
                  fmt::format("{}, {}: {} keys, per operation", mix->summary,
                              cache == CacheKind::kLru ? "LRU" : "HyperClock",
                              options.keys));
      for (const size_t bytes : memories) {
        AddCell(*shelf, *mix, {bytes, cache}, options, &table);
      }
      publish(std::move(table));
    }
  }
}

}  // namespace bloomline::bench
