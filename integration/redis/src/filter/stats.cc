#include "filter/stats.h"

#include "changing/census.h"
#include "filter/homes.h"
#include "filter/manifest_store.h"
#include "filter/survey.h"

namespace bloomline::redis::internal {
namespace {

constexpr uint32_t kSampledLines = (1 << 20) / kLineBytes;

struct Measured {
  bool has_sample = false;
  bool misplaced = false;  // A repair may let more shards answer.
};

Measured Measure(const FilterState& filter, const Generation& generation,
                 Deadline deadline, SharedFilterStats* stats) {
  const Shape& shape = generation.shape();
  const std::vector<Sighting> sightings =
      Survey(filter, generation, Halfway(deadline),
             std::max(kSampledLines / shape.shards, 1U));
  bloomline::internal::LineCounter counter;
  Measured measured;
  for (uint32_t shard = 0; shard < shape.shards; ++shard) {
    const Sighting& seen = sightings[shard];
    const Home& home = generation.HomeOf(shard);
    if (!seen.IsWholeAt(home) || seen.lines().empty()) {
      measured.misplaced |= !seen.failed() && !home.lost();
      continue;
    }
    measured.has_sample = true;
    if (FindPossibleSuccessor(home, seen.node()) == nullptr) {
      --stats->unknown_shards;
    }
    std::vector<uint8_t> lines(seen.lines().begin(), seen.lines().end());
    for (uint8_t& byte : lines) byte = ~byte;
    counter.Count(lines.data(), lines.size());
  }
  if (!measured.has_sample) return measured;
  const auto census = counter.Of(shape.lines(), shape.probes);
  stats->filter.fill = census.set_bits / census.bits;
  stats->filter.estimated_keys = std::llround(census.Keys());
  stats->filter.rate = census.rate;
  stats->filter.saturated = bloomline::internal::IsSaturated(stats->filter);
  return measured;
}

SharedFilterStats Describe(const Manifest& manifest) {
  const SharedFilterOptions& options =
      (manifest.active ? manifest.active->claim() : manifest.claim).options;
  const Shape shape =
      manifest.active ? manifest.active->shape()
                      : Shape::For(options.capacity, options.rate, UINT64_MAX);
  SharedFilterStats stats;
  stats.filter.kind = FilterKind::kBlocked;
  stats.filter.probes = shape.probes;
  stats.filter.stages = 1;
  stats.filter.bytes = shape.shards * shape.shard_bytes();
  stats.filter.capacity = options.capacity;
  stats.filter.target_rate = options.rate;
  stats.trust = options.trust;
  stats.shards = stats.unknown_shards = shape.shards;
  stats.rebuilding = manifest.next.has_value();
  return stats;
}

}  // namespace

SharedFilterStats StatsOf(FilterState& filter) {
  const Deadline deadline = filter.ChunkDeadline();
  for (;; CheckTime(deadline)) {
    const Snapshot manifest = LoadManifest(filter, deadline);
    SharedFilterStats stats = Describe(*manifest);
    bool repaired = false;
    if (manifest->active &&
        Measure(filter, *manifest->active, deadline, &stats).misplaced) {
      (void)Attempt(
          [&] { repaired = RepairManifest(filter, *manifest, deadline); });
    }
    if (repaired) continue;
    // If the replicas cannot be asked, none is counted.
    (void)Attempt([&] {
      stats.replicas =
          FewestAbleHeirs(&filter.cluster(), *manifest, Halfway(deadline));
    });
    return stats;
  }
}

std::optional<uint64_t> EstimateKeys(const FilterState& filter,
                                     const Generation& generation,
                                     Deadline deadline) {
  SharedFilterStats stats;
  stats.unknown_shards = generation.shape().shards;
  if (!Measure(filter, generation, deadline, &stats).has_sample)
    return std::nullopt;
  return stats.filter.estimated_keys;
}

}  // namespace bloomline::redis::internal
