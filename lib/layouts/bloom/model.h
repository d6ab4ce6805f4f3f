#ifndef BLOOMLINE_LIB_LAYOUTS_BLOOM_MODEL_H_
#define BLOOMLINE_LIB_LAYOUTS_BLOOM_MODEL_H_

#include <cstdint>

// The false-positive rate of the `bloom` layout. The textbook formula is too
// hopeful for it: lines are unevenly loaded, and probes can coincide.
//
// Stored sizes follow from these results, so they are the same to the last bit
// on every platform.
namespace bloomline::internal::bloom {

// Memory is counted in millibits: thousandths of a bit per key.
inline constexpr uint32_t kMinMillibits = 1000;
inline constexpr uint32_t kMaxMillibits = 100000;  // Reaches 1.1e-10.

// The expected rate of a filter with just these keys and lines.
double RateOfFilter(uint64_t keys, uint64_t lines, uint32_t probes);

// The rate of a large filter, with about the best number of probes.
double Rate(uint32_t millibits, uint32_t probes);

// A large filter with the number of probes that gives it its lowest rate.
struct Density {
  uint32_t millibits;
  uint32_t probes;
  double rate;
};

Density DensityOf(uint32_t millibits);

// The least memory that reaches `rate`, or else kMaxMillibits.
Density DensityForRate(double rate);

}  // namespace bloomline::internal::bloom

#endif  // BLOOMLINE_LIB_LAYOUTS_BLOOM_MODEL_H_
