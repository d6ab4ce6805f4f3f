#ifndef BLOOMLINE_BENCH_MEMORY_CELL_H_
#define BLOOMLINE_BENCH_MEMORY_CELL_H_

#include <cmath>
#include <cstdint>

#include "memory/open_store.h"

namespace bloomline::bench {

struct Outcome {
  // The disk's work, in reads. An SSD transfers about 64 KiB in the time that
  // one more read takes.
  double work() const { return fits ? reads + kib / 64 : HUGE_VAL; }

  double reads = 0;  // These three are per operation.
  double kib = 0;
  double earlier_reads = 0;  // Before a burst.
  double least_filter_mib = HUGE_VAL;
  double most_filter_mib = 0;
  bool fits = true;  // False if the pinned blocks took more than the memory.
};

// Counts the reads of one mix in one memory, under any tuning.
class Cell {
 public:
  Cell(StoreShelf& shelf, const Mix& mix, Memory memory, size_t lookups,
       uint64_t seed)
      : shelf_(shelf),
        mix_(mix),
        memory_(memory),
        lookups_(lookups),
        seed_(seed) {}

  // The same in less time, which is enough to rank stock settings.
  Cell Quick() const;

  // The same on a smaller store, with as much memory for each key.
  Cell OnModel(StoreShelf& model) const;

  const StoreShape& shape() const { return shelf_.shape(); }
  CacheKind cache() const { return memory_.cache; }

  Outcome Measure(const Tuning& tuning, const Mix* earlier_mix = nullptr) const;

 private:
  Outcome WarmUp(const OpenStore& open, const Mix& mix, Random& random) const;
  static Outcome Count(const OpenStore& open, const Mix& mix, size_t lookups,
                       Random& random);

  StoreShelf& shelf_;
  const Mix& mix_;
  const Memory memory_;
  size_t lookups_;
  const uint64_t seed_;
  // A budget takes time to earn its reloads, and a cache to find its hot
  // blocks.
  int least_phases_ = 4;
};

}  // namespace bloomline::bench

#endif  // BLOOMLINE_BENCH_MEMORY_CELL_H_
