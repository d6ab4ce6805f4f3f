#ifndef BLOOMLINE_BENCH_MEMORY_DISK_RUN_H_
#define BLOOMLINE_BENCH_MEMORY_DISK_RUN_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "memory/mixes.h"
#include "memory/tuning.h"
#include "support/report.h"

namespace bloomline::bench {

struct DiskOptions {
  uint64_t keys = 100'000'000;
  std::vector<const Mix*> mixes;
  CacheKind cache = CacheKind::kLru;
  size_t memory = 0;  // 0 for 7 bits per key.
  size_t threads = 8;
  double seconds = 60;
  std::string folder;  // Empty for the system's temporary folder.
  uint64_t seed = 1;
};

// Times Gets with direct reads at a fixed total memory: after a restart, once
// the cache has settled, and under writes. It publishes a table for each mix.
void RunOnDisk(const DiskOptions& options,
               const std::function<void(Table)>& publish);

}  // namespace bloomline::bench

#endif  // BLOOMLINE_BENCH_MEMORY_DISK_RUN_H_
