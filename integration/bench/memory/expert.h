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

}  // namespace bloomline::bench

#endif  // BLOOMLINE_BENCH_MEMORY_EXPERT_H_
