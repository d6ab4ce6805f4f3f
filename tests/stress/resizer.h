#ifndef BLOOMLINE_TESTS_STRESS_RESIZER_H_
#define BLOOMLINE_TESTS_STRESS_RESIZER_H_

#include <atomic>
#include <cstdint>
#include <thread>

#include "bloomline/rocksdb_budget.h"

namespace bloomline::stress {

// For as long as it lives, a thread keeps squeezing a budget's filters and
// having them reloaded, far more often than any workload would.
class Resizer {
 public:
  // Adds each reload that it asks for to `*reloads`.
  Resizer(FilterBudget& budget, uint64_t seed, uint64_t* reloads);
  ~Resizer();

 private:
  std::atomic<bool> is_done_{false};
  std::thread thread_;
};

}  // namespace bloomline::stress

#endif  // BLOOMLINE_TESTS_STRESS_RESIZER_H_
