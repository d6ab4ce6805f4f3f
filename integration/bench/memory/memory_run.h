#ifndef BLOOMLINE_BENCH_MEMORY_MEMORY_RUN_H_
#define BLOOMLINE_BENCH_MEMORY_MEMORY_RUN_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "memory/mixes.h"
#include "memory/tuning.h"
#include "support/report.h"

namespace bloomline::bench {

inline constexpr Metric kTotalMemory{"memory_mib", "memory, MiB", 1};
inline constexpr Metric kDefaultReads{"default_reads", "default Bloom: reads",
                                      3};
inline constexpr Metric kPeerReads{"best_stock_reads", "expert: reads", 3};
inline constexpr Metric kOurReads{"budget_reads", "bloomline.budget: reads", 3};

struct MemoryOptions {
  uint64_t keys = 2'000'000;
  std::vector<const Mix*> mixes;
  std::vector<CacheKind> caches = {CacheKind::kLru, CacheKind::kHyperClock};
  std::vector<size_t>
      memories;  // Empty for three, by the size of Bloom's filters.
  size_t lookups = 50'000;
  bool checks_share = false;
  std::string folder;  // Empty for the system's temporary folder.
  uint64_t seed = 1;
};

// Counts all reads of table files at each total memory, for default Bloom, for
// an expert's stock setting and for bloomline.budget. It publishes a table for
// each mix and cache.
void RunInFixedMemory(const MemoryOptions& options,
                      const std::function<void(Table)>& publish);

}  // namespace bloomline::bench

#endif  // BLOOMLINE_BENCH_MEMORY_MEMORY_RUN_H_
