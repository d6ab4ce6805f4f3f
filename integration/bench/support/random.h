#ifndef BLOOMLINE_BENCH_SUPPORT_RANDOM_H_
#define BLOOMLINE_BENCH_SUPPORT_RANDOM_H_

#include <cmath>
#include <cstdint>

#include "bloomline/internal/bits.h"

namespace bloomline::bench {

// SplitMix64: one word of state, so a stream for each key costs nothing.
class Random {
 public:
  explicit Random(uint64_t seed) : state_(seed) {}

  // Streams of one seed are unrelated.
  Random(uint64_t seed, uint64_t stream)
      : state_(Random(Random(seed).Next() ^ stream).Next()) {}

  uint64_t Next() {
    uint64_t value = state_ += internal::kGoldenRatio;
    value = (value ^ (value >> 30)) * 0xBF58476D1CE4E5B9;
    value = (value ^ (value >> 27)) * 0x94D049BB133111EB;
    return value ^ (value >> 31);
  }

  uint64_t Below(uint64_t limit) { return internal::ScaleHash(Next(), limit); }

  // In [0, 1).
  double Fraction() { return static_cast<double>(Next() >> 11) * 0x1p-53; }

  // Below `limit`, with rank r about as likely as 1 / (r + 1)^exponent, for an
  // exponent under 1. It inverts the continuous distribution, with each rank
  // taking the unit around it.
  uint64_t ZipfianRank(uint64_t limit, double exponent = 0.99) {
    const double power = 1 - exponent;
    const double low = std::pow(0.5, power);
    const double high = std::pow(static_cast<double>(limit) + 0.5, power);
    const double point = std::pow(low + Fraction() * (high - low), 1 / power);
    return static_cast<uint64_t>(std::fmax(point - 0.5, 0)) % limit;
  }

 private:
  uint64_t state_;
};

}  // namespace bloomline::bench

#endif  // BLOOMLINE_BENCH_SUPPORT_RANDOM_H_
