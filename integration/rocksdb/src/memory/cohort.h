#ifndef BLOOMLINE_ROCKSDB_SRC_MEMORY_COHORT_H_
#define BLOOMLINE_ROCKSDB_SRC_MEMORY_COHORT_H_

#include <array>
#include <cstdint>

namespace bloomline::internal {

class FilterPool;

// Filters that are likely to take similar misses per key, such as those written
// to one level. A new one starts from what the latest members turned out to
// take. The pool's mutex guards it.
//
// Under skewed lookups most members are cold and a few are hot, and nothing
// tells which a new one will be. Too thin a start costs a reload. Too wide a
// start takes memory from other filters until the lookups have shown it. So a
// small budget, whose every bit saves many reads, starts a filter as a cold
// one, and a large budget as a hot one.
class Cohort {
 public:
  explicit Cohort(FilterPool& pool) : pool_(pool) {}

  FilterPool& pool() const { return pool_; }

  // In misses per lookup and key. 0 until a member has been recorded.
  double start() const { return start_; }

  void Record(double misses_per_key);

  // Chooses start() for a new member. `worth_of_a_bit` is in reads saved per
  // lookup, and `now` counts lookups.
  void Welcome(double keys, double worth_of_a_bit, uint64_t now);

 private:
  FilterPool& pool_;
  // How many recent members had each rate. Each bin's is 0.71 of the one
  // before.
  std::array<float, 80> members_ = {};
  double start_ = 0;
  uint64_t last_arrival_ = 0;
  double pause_ = 0;  // The usual lookups between the arrivals of members.
};

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_MEMORY_COHORT_H_
