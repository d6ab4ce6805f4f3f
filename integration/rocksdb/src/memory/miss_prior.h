#ifndef BLOOMLINE_ROCKSDB_SRC_MEMORY_MISS_PRIOR_H_
#define BLOOMLINE_ROCKSDB_SRC_MEMORY_MISS_PRIOR_H_

#include <array>
#include <cstdint>

namespace bloomline::internal {

// The misses to expect of a new filter, from those that the latest filters of
// its kind turned out to take. Its members are the files of one level.
//
// Under skewed lookups most members are cold and a few are hot, and nothing
// tells which a new one will be. Too thin a start costs a reload. Too wide a
// start takes memory from other filters until the lookups have shown it. So a
// small budget, whose every bit saves many reads, starts a filter as a cold
// one, and a large budget as a hot one.
class MissPrior {
 public:
  // In misses per lookup and key. 0 until a member has been recorded.
  double start() const { return start_; }

  void Record(double misses_per_key);

  // Chooses start() for a new member. `worth_of_a_bit` is in reads saved per
  // lookup, and `now` counts lookups.
  void ChooseStart(double keys, double worth_of_a_bit, uint64_t now);

 private:
  // How many recent members had each rate. Each bin's is 0.71 of the one
  // before.
  std::array<float, 80> members_ = {};
  double start_ = 0;
  uint64_t last_arrival_ = 0;
  double pause_ = 0;  // The usual lookups between the arrivals of members.
};

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_MEMORY_MISS_PRIOR_H_
