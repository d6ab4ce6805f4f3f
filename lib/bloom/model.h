#ifndef BLOOMLINE_LIB_BLOOM_MODEL_H_
#define BLOOMLINE_LIB_BLOOM_MODEL_H_

#include <cstdint>

// The false-positive rate of the `bloom` layout. The textbook formula is too
// hopeful for it: lines are unevenly loaded, and probes can coincide.
namespace bloomline::internal::bloom {

// The rate of a large filter.
double Rate(double bits_per_key, uint32_t probes);

// The expected rate of a filter with just these keys and lines.
double RateOfFilter(uint64_t keys, uint64_t lines, uint32_t probes);

// The number of probes that gives a large filter its lowest rate.
uint32_t BestProbes(double bits_per_key);

// The fewest thousandths of a bit per key, from 1000 up, that reach `rate`.
uint32_t MillibitsForRate(double rate);

}  // namespace bloomline::internal::bloom

#endif  // BLOOMLINE_LIB_BLOOM_MODEL_H_
