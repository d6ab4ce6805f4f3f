#ifndef BLOOMLINE_TESTS_LIB_HASHES_H_
#define BLOOMLINE_TESTS_LIB_HASHES_H_

#include <cstddef>
#include <cstdint>
#include <vector>

namespace bloomline::test {

using Hashes = std::vector<uint64_t>;

// Random-looking values that are the same on every machine. None repeats, in
// one stream or across seeds, so another seed's values are all absent keys.
class HashStream {
 public:
  explicit HashStream(uint32_t seed) : counter_(uint64_t{seed} << 40) {}

  // SplitMix64's finalizer, which is one-to-one.
  uint64_t Next() {
    uint64_t value = ++counter_ * 0x9E3779B97F4A7C15;
    value = (value ^ value >> 30) * 0xBF58476D1CE4E5B9;
    value = (value ^ value >> 27) * 0x94D049BB133111EB;
    return value ^ value >> 31;
  }

  Hashes Take(size_t count) {
    Hashes hashes(count);
    for (uint64_t& hash : hashes) hash = Next();
    return hashes;
  }

 private:
  uint64_t counter_;
};

// Tests add the keys of small seeds, and never those of this one.
inline constexpr uint32_t kAbsentSeed = 0xFFFFFF;

inline Hashes RandomHashes(size_t count, uint32_t seed = 1) {
  return HashStream(seed).Take(count);
}

}  // namespace bloomline::test

#endif  // BLOOMLINE_TESTS_LIB_HASHES_H_
