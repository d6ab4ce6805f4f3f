#include "memory/memory_run.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <deque>

#include "memory/hashed_store.h"
#include "support/progress.h"

namespace bloomline::bench {
namespace {

constexpr Metric kDefaultKib{"default_kib", "  KiB per Get", 1};
constexpr Metric kPeerKib{"best_stock_kib", "  KiB per Get", 1};
constexpr Metric kOurKib{"budget_kib", "  KiB per Get", 1};
constexpr Metric kOverPeer{"over_best_stock", "  reads over the best stock's",
                           2};
constexpr Metric kFilterMib{"filter_mib", "  filters, MiB", 1};
constexpr Metric kSwing{"swing_mib", "  their highest less their lowest", 2};
constexpr Metric kOverFixed{"over_best_fixed",
                            "  reads over the best fixed share's", 2};
constexpr Metric kFixedMib{"best_fixed_mib", "  that share, MiB", 1};
constexpr Metric kAfterChange{"over_best_fixed_after_change",
                              "  the same, after another workload", 2};

constexpr char kOurSpec[] = "bloomline.budget";

// Whole filters that thrash are slow, and as sure of their count much sooner.
constexpr uint64_t kMostBytesPerPhase = uint64_t{512} << 20;

struct Outcome {
  double reads = 0;  // These two are per Get.
  double kib = 0;
  double least_filter_mib = HUGE_VAL;
  double most_filter_mib = 0;
};

// One mix of Gets at one memory.
class Cell {
 public:
  Cell(const MemoryOptions& options, const GetMix& mix, size_t memory)
      : options_(options), mix_(mix), memory_(memory) {}

  // The same with a short warm-up, which is enough to rank settings.
  Cell Quick() const {
    Cell quick = *this;
    quick.least_phases_ = 1;
    return quick;
  }

  // `tuning` gets the cell's memory.
  Outcome Measure(const HashedStore& store, Tuning tuning,
                  const GetMix* earlier_mix = nullptr) const {
    ShowProgress(fmt::format("{} in {} KiB: {}", mix_.summary, memory_ >> 10,
                             Describe(store.filter(), tuning)));
    tuning.cache_bytes = memory_;
    const OpenStore open(store, tuning);
    Random random(options_.seed);
    if (earlier_mix != nullptr) WarmUp(open, *earlier_mix, random);
    WarmUp(open, mix_, random);
    // Every setting is measured on the same Gets.
    random = Random(options_.seed, /*stream=*/1);
    return Phase(open, mix_, random);
  }

 private:
  // Until the cache has been filled twice over.
  void WarmUp(const OpenStore& open, const GetMix& mix, Random& random) const {
    constexpr int kMostPhases = 10;
    const uint64_t goal = open.files().bytes() + 2 * memory_;
    for (int phase = 0; phase < least_phases_ ||
                        (phase < kMostPhases && open.files().bytes() < goal);
         ++phase) {
      Phase(open, mix, random);
    }
  }

  Outcome Phase(const OpenStore& open, const GetMix& mix,
                Random& random) const {
    const WatchedFiles& files = open.files();
    const uint64_t reads = files.reads();
    const uint64_t bytes = files.bytes();
    Outcome outcome;
    size_t gets = 0;
    for (;
         gets < options_.lookups && files.bytes() - bytes < kMostBytesPerPhase;
         ++gets) {
      open.Get(mix, random);
      if (gets % 1000 != 0) continue;
      const double mib = open.FilterMebibytes();
      outcome.least_filter_mib = std::min(outcome.least_filter_mib, mib);
      outcome.most_filter_mib = std::max(outcome.most_filter_mib, mib);
    }
    const auto count = static_cast<double>(gets);
    outcome.reads = static_cast<double>(files.reads() - reads) / count;
    outcome.kib = static_cast<double>(files.bytes() - bytes) / 1024 / count;
    return outcome;
  }

  const MemoryOptions& options_;
  const GetMix& mix_;
  const size_t memory_;
  // A budget takes time to earn its reloads, and a cache to find its hot
  // blocks.
  int least_phases_ = 3;
};

struct Candidate {
  const HashedStore* store;
  Tuning tuning;
  Outcome outcome;
};

// Tries every filter at one high_pri_pool_ratio, and the best two at others.
// The best two of all those are then measured as the budget is.
Candidate BestStock(const Cell& cell, const std::deque<HashedStore>& stores) {
  std::vector<Candidate> all;
  const auto add = [&](const HashedStore* store, bool for_hits, double ratio) {
    const Tuning tuning = {0, ratio, for_hits};
    all.push_back({store, tuning, cell.Quick().Measure(*store, tuning)});
  };
  const auto sort = [&all] {
    std::sort(all.begin(), all.end(), [](const auto& a, const auto& b) {
      return a.outcome.reads < b.outcome.reads;
    });
  };
  for (const HashedStore& store : stores) {
    for (const bool for_hits : {false, true}) add(&store, for_hits, 0.9);
  }
  sort();
  for (size_t place = 0; place < 2; ++place) {
    for (const double ratio : {0.5, 0.75, 0.97}) {
      add(all[place].store, all[place].tuning.optimizes_for_hits, ratio);
    }
  }
  sort();
  all.resize(2);
  for (Candidate& best : all)
    best.outcome = cell.Measure(*best.store, best.tuning);
  sort();
  return all.front();
}

// Among eighths of the memory, up to the 3/4 that a fixed budget may take.
Outcome BestFixedShare(const Cell& cell, const HashedStore& store,
                       size_t memory) {
  // A budget with a number leaves the indexes to RocksDB, which needs this.
  Tuning tuning = {0, /*high_pri_pool_ratio=*/0.97};
  Outcome best = {HUGE_VAL};
  for (size_t eighths = 1; eighths <= 6; ++eighths) {
    tuning.spec = fmt::format("{}:{}KiB", kOurSpec, memory * eighths / 8 >> 10);
    const Outcome outcome = cell.Measure(store, tuning);
    if (outcome.reads < best.reads) best = outcome;
  }
  return best;
}

}  // namespace

void RunInFixedMemory(const MemoryOptions& options,
                      const std::function<void(Table)>& publish) {
  // A quarter of RocksDB's sizes at 10 million keys: about 50 files.
  const StoreShape shape = {options.keys,
                            std::max<uint64_t>(40'000'000 / options.keys, 1),
                            options.folder};
  std::deque<HashedStore> stock;
  for (const char* const spec : {"bloomfilter:10", "ribbonfilter:10:-1"}) {
    for (const bool is_partitioned : {false, true}) {
      stock.emplace_back(shape, FilterChoice{spec, is_partitioned});
    }
  }
  const HashedStore ours(shape, {kOurSpec});

  std::vector<size_t> memories = options.memories;
  if (memories.empty()) {
    for (const uint64_t bits_per_key : {5, 7, 10, 17, 50}) {
      memories.push_back(options.keys * bits_per_key / 8);
    }
  }
  for (const GetMix* const mix : options.mixes) {
    Table table(mix->name, options.keys,
                fmt::format("{}: {} hashed keys", mix->summary, options.keys));
    for (const size_t memory : memories) {
      const double mib = static_cast<double>(memory) / 0x1p20;
      const std::string column = fmt::format("{:.3g} MiB", mib);
      const auto add = [&](const Metric& metric, double value) {
        table.Add(column, metric, value);
      };
      const Cell cell(options, *mix, memory);
      const Outcome plain = cell.Measure(stock.front(), {});
      const Candidate peer = BestStock(cell, stock);
      const Outcome own = cell.Measure(ours, {});
      add(kTotalMemory, mib);
      add(kDefaultReads, plain.reads);
      add(kDefaultKib, plain.kib);
      add(kPeerReads, peer.outcome.reads);
      add(kPeerKib, peer.outcome.kib);
      add(kOurReads, own.reads);
      add(kOurKib, own.kib);
      add(kOverPeer, own.reads / peer.outcome.reads);
      add(kFilterMib, own.most_filter_mib);
      add(kSwing, own.most_filter_mib - own.least_filter_mib);
      table.Note("The best stock setting in " + column + " is " +
                 Describe(peer.store->filter(), peer.tuning) + ".");
      if (!options.checks_share) continue;
      const Outcome fixed = BestFixedShare(cell, ours, memory);
      // The mix that is two places on is the least like this one.
      const GetMix& other =
          kGetMixes[(mix - kGetMixes + 2) % std::size(kGetMixes)];
      add(kFixedMib, fixed.most_filter_mib);
      add(kOverFixed, own.reads / fixed.reads);
      add(kAfterChange, cell.Measure(ours, {}, &other).reads / fixed.reads);
    }
    publish(std::move(table));
  }
}

}  // namespace bloomline::bench
