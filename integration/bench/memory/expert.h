#ifndef BLOOMLINE_BENCH_MEMORY_EXPERT_H_
#define BLOOMLINE_BENCH_MEMORY_EXPERT_H_

#include "memory/cell.h"

namespace bloomline::bench {

struct Expert {
  Tuning tuning;
  Outcome outcome;
};

// Searches for the stock setting that gives the disk the least work in `cell`.
Expert FindExpert(const Cell& cell);

// A search writes dozens of stores. So for a larger one than this, it runs on a
// model of this size, with the same memory for each key.
inline constexpr uint64_t kMostKeysToSearch = 2'000'000;
Tuning FindExpertOnModel(const StoreShape& shape, const Mix& mix, Memory memory,
                         uint64_t seed);

}  // namespace bloomline::bench

#endif  // BLOOMLINE_BENCH_MEMORY_EXPERT_H_
