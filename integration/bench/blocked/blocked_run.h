#ifndef BLOOMLINE_BENCH_BLOCKED_BLOCKED_RUN_H_
#define BLOOMLINE_BENCH_BLOCKED_BLOCKED_RUN_H_

#include <cstddef>
#include <cstdint>

#include "support/report.h"

namespace bloomline::bench {

struct BlockedOptions {
  size_t rounds = 7;
  size_t key_size = 24;
  size_t rate_probes = 10'000'000;
  size_t threads = 2;
  bool rate_only = false;  // No peers and no timings.
  uint64_t seed = 1;
};

// Both fill filters of `keys` keys at 1%, and throw if one loses a key.

// The single-writer filter beside Boost.Bloom's, if this build has that.
Table RunSingleWriter(uint64_t keys, const BlockedOptions& options);

// The lock-free add, with one thread and with several.
Table RunManyWriters(uint64_t keys, const BlockedOptions& options);

}  // namespace bloomline::bench

#endif  // BLOOMLINE_BENCH_BLOCKED_BLOCKED_RUN_H_
