#ifndef BLOOMLINE_BENCH_ENGINE_DATABASE_OPTIONS_H_
#define BLOOMLINE_BENCH_ENGINE_DATABASE_OPTIONS_H_

#include <cstddef>
#include <cstdint>
#include <string>

namespace bloomline::bench {

enum class Load {
  kFiveRuns,  // A settled tree: five sorted runs, 90% of the keys in the last.
  kRandom,    // Leveled compaction shapes the tree.
  kSequential,  // The same, so most files move down without a rewrite.
};

struct DatabaseOptions {
  size_t rounds = 3;
  double misses = 0.9;
  size_t lookups = 100'000;
  Load load = Load::kFiveRuns;
  size_t value_size = 100;
  size_t cache_bytes = size_t{8} << 20;
  bool small_cache = false;  // Overrides `cache_bytes`.
  std::string folder;        // Empty for the system's temporary folder.
  uint64_t seed = 1;
  size_t file_keys = 2000;  // In the workload of many files.
  int max_open_files = -1;
};

}  // namespace bloomline::bench

#endif  // BLOOMLINE_BENCH_ENGINE_DATABASE_OPTIONS_H_
