#include "filters/filters_run.h"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "filters/filter_shelf.h"
#include "support/heap_meter.h"
#include "support/progress.h"
#include "support/random.h"
#include "support/stopwatch.h"
#include "support/wrong_answer.h"

namespace bloomline::bench {
namespace {

constexpr Metric kBuildMemory{"build_bytes_per_key",
                              "build peak, bytes per key", 1};
constexpr Metric kCachedBatchTime{"batch_ns", "one filter: batch, ns", 1};
constexpr Metric kRamProbeTime{"ram_probe_ns", "from RAM: probe, ns", 1};
constexpr Metric kRamBatchTime{"ram_batch_ns", "from RAM: batch, ns", 1};

constexpr size_t kBatchSize = 32;  // As in MultiGet.
constexpr size_t kProbesPerTiming = 1 << 19;

// Too many for a branch predictor to learn, yet few enough to stay in cache.
constexpr size_t kCachedProbes = 1 << 15;

// Even the smallest filters then fill several times a large cache.
constexpr size_t kMaxFilters = 1 << 20;

// How the keys are cut into filters.
struct Shape {
  size_t keys_per_filter;
  size_t filters;

  size_t keys() const { return keys_per_filter * filters; }
};

// Keys to probe, and the filter of each. A batch takes its first key's.
struct Probes {
  KeyList keys;
  std::vector<uint32_t> filters;
};

std::vector<Block> BuildAll(const Policy& policy, const KeySet& keys,
                            const Shape& shape) {
  BlockMaker maker(policy);
  std::vector<Block> blocks(shape.filters);
  for (size_t i = 0; i < shape.filters; ++i) {
    blocks[i] = maker.Make(keys.keys(), i * shape.keys_per_filter,
                           shape.keys_per_filter);
  }
  return blocks;
}

void RequireAllKeys(const Policy& policy, const FilterShelf& shelf,
                    const KeySet& keys, const Shape& shape) {
  for (size_t i = 0; i < shape.keys(); ++i) {
    if (!shelf[i / shape.keys_per_filter].MayMatch(keys.keys()[i])) {
      throw WrongAnswer(policy.spec + " lost a key");
    }
  }
}

double MeasureRate(const FilterShelf& shelf, const KeySet& keys,
                   const Shape& shape, size_t probes) {
  // Spread over the keys, should there be fewer probes than keys.
  const size_t stride = std::max<size_t>(shape.keys() / probes, 1);
  size_t positives = 0;
  std::string key;
  for (size_t i = 0; i < probes; ++i) {
    const size_t index = i * stride % shape.keys();
    keys.Absent(index, i / shape.keys(), &key);
    positives += shelf[index / shape.keys_per_filter].MayMatch(key);
  }
  return static_cast<double>(positives) / static_cast<double>(probes);
}

// The shelf's filter f holds the keys of block f % shape.filters.
Probes MakeProbes(const KeySet& keys, const Shape& shape, size_t count,
                  size_t shelf_size, size_t probes_per_filter, double misses,
                  Random& random) {
  Probes probes;
  size_t filter = 0;
  std::string absent;
  for (size_t i = 0; i < count; ++i) {
    if (i % probes_per_filter == 0) filter = random.Below(shelf_size);
    const size_t index = filter % shape.filters * shape.keys_per_filter +
                         random.Below(shape.keys_per_filter);
    keys.Absent(index, random.Below(1'000'000), &absent);
    probes.keys.Add(random.Fraction() < misses ? absent : keys.keys()[index]);
    probes.filters.push_back(filter);
  }
  return probes;
}

double TimeSingleProbes(const FilterShelf& shelf, const Probes& probes) {
  const size_t count = probes.keys.size();
  const Stopwatch stopwatch;
  for (size_t done = 0; done < kProbesPerTiming; done += count) {
    for (size_t i = 0; i < count; ++i) {
      shelf[probes.filters[i]].MayMatch(probes.keys[i]);
    }
  }
  return stopwatch.nanoseconds() / kProbesPerTiming;
}

double TimeBatchProbes(const FilterShelf& shelf, const Probes& probes) {
  const size_t count = probes.keys.size();
  rocksdb::Slice slices[kBatchSize];
  rocksdb::Slice* batch[kBatchSize];
  for (size_t i = 0; i < kBatchSize; ++i) batch[i] = &slices[i];
  bool answers[kBatchSize];
  const Stopwatch stopwatch;
  for (size_t done = 0; done < kProbesPerTiming; done += count) {
    for (size_t first = 0; first < count; first += kBatchSize) {
      for (size_t i = 0; i < kBatchSize; ++i)
        slices[i] = probes.keys[first + i];
      shelf[probes.filters[first]].MayMatch(kBatchSize, batch, answers);
    }
  }
  return stopwatch.nanoseconds() / kProbesPerTiming;
}

}  // namespace

Table RunFilters(const std::vector<Policy>& policies, const KeySet& keys,
                 size_t keys_per_filter, const FiltersOptions& options) {
  const size_t available = std::min(keys.size(), kKeysForSmallFilters);
  const Shape shape{
      keys_per_filter,
      std::clamp<size_t>(available / keys_per_filter, 1, kMaxFilters)};
  const size_t shelf_size = std::clamp(options.ram_keys / keys_per_filter,
                                       shape.filters, kMaxFilters);
  const auto per_key = [](double amount, size_t count) {
    return amount / static_cast<double>(count);
  };
  Table table(
      "filters", keys_per_filter,
      fmt::format("Filters of {} {}; {:g}% of timed probes are misses",
                  keys_per_filter, keys.Describe(), 100 * options.misses));

  std::vector<FilterShelf> shelves;
  for (const Policy& policy : policies) {
    ShowProgress(
        fmt::format("{} keys: checking {}", keys_per_filter, policy.spec));
    const std::vector<Block> blocks = BuildAll(policy, keys, shape);
    const FilterShelf& shelf = shelves.emplace_back(policy, blocks, shelf_size);
    RequireAllKeys(policy, shelf, keys, shape);

    double bits = 0;
    for (const Block& block : blocks)
      bits += 8 * static_cast<double>(block.bytes.size());
    const auto peak = static_cast<double>(PeakHeapBytes(
        [&] { BlockMaker(policy).Make(keys.keys(), 0, keys_per_filter); }));
    table.Add(policy.spec, kBitsPerKey, per_key(bits, shape.keys()));
    table.Add(policy.spec, kRate,
              100 * MeasureRate(shelf, keys, shape, options.rate_probes));
    table.Add(policy.spec, kBuildMemory, per_key(peak, keys_per_filter));
  }

  Random random(options.seed);
  for (size_t round = 0; round < options.rounds; ++round) {
    ShowProgress(fmt::format("{} keys: round {} of {}", keys_per_filter,
                             round + 1, options.rounds));
    // The policies take turns at going first.
    const auto measure = [&](const Metric& metric, const auto& time) {
      for (size_t turn = 0; turn < policies.size(); ++turn) {
        const size_t i = (round + turn) % policies.size();
        table.Add(policies[i].spec, metric, time(i));
      }
    };
    const auto measure_probes = [&](const Metric& metric, size_t count,
                                    size_t filters, bool batch) {
      const Probes probes =
          MakeProbes(keys, shape, count, filters, batch ? kBatchSize : 1,
                     options.misses, random);
      measure(metric, [&](size_t i) {
        return (batch ? TimeBatchProbes : TimeSingleProbes)(shelves[i], probes);
      });
    };

    measure(kBuildTime, [&](size_t i) {
      const Stopwatch stopwatch;
      const std::vector<Block> blocks = BuildAll(policies[i], keys, shape);
      return per_key(stopwatch.nanoseconds(), shape.keys());
    });
    measure_probes(kCachedProbeTime, kCachedProbes, 1, false);
    measure_probes(kCachedBatchTime, kCachedProbes, 1, true);
    if (options.ram_keys == 0) continue;
    measure_probes(kRamProbeTime, kProbesPerTiming, shelf_size, false);
    measure_probes(kRamBatchTime, kProbesPerTiming, shelf_size, true);
  }
  return table;
}

}  // namespace bloomline::bench
