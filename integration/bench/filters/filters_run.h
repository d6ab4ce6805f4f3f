#ifndef BLOOMLINE_BENCH_FILTERS_FILTERS_RUN_H_
#define BLOOMLINE_BENCH_FILTERS_FILTERS_RUN_H_

#include <cstddef>
#include <cstdint>
#include <vector>

#include "subjects/key_set.h"
#include "subjects/policies.h"
#include "support/report.h"

namespace bloomline::bench {

inline constexpr Metric kBitsPerKey{"bits_per_key", "bits per key", 3};
inline constexpr Metric kRate{"rate_percent", "false positives, %", 4};
inline constexpr Metric kBuildTime{"build_ns", "build, ns per key", 1};
inline constexpr Metric kCachedProbeTime{"probe_ns", "one filter: probe, ns",
                                         1};

struct FiltersOptions {
  size_t rounds = 7;
  double misses = 1;
  size_t rate_probes = 10'000'000;
  size_t ram_keys = 200'000'000;
  uint64_t seed = 1;
};

// Small filters vary, so a run builds several if there are this many keys.
inline constexpr size_t kKeysForSmallFilters = 1'000'000;

// Measures filters of `keys_per_filter` keys, at most keys.size(), through
// RocksDB's builder and reader interface. Throws if a filter loses a key.
Table RunFilters(const std::vector<Policy>& policies, const KeySet& keys,
                 size_t keys_per_filter, const FiltersOptions& options);

}  // namespace bloomline::bench

#endif  // BLOOMLINE_BENCH_FILTERS_FILTERS_RUN_H_
