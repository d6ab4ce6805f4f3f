#ifndef BLOOMLINE_LIB_LAYOUTS_COMPACT_MODEL_H_
#define BLOOMLINE_LIB_LAYOUTS_COMPACT_MODEL_H_

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "layouts/compact/geometry.h"

// The false-positive rate and the memory of the `compact` layout, by the width
// of its fingerprints.
namespace bloomline::internal::compact {

// Columns that a large filter has for each key, as measured.
inline constexpr double kColumnsPerKey = 1.025;

// Two bits for each slice.
inline constexpr double kThresholdBitsPerColumn = 2.0 / kSliceColumns;

inline double Rate(uint32_t narrow_bits, double wide_share) {
  return std::ldexp(1 - wide_share / 2, -static_cast<int>(narrow_bits));
}

inline double RateOfWidth(Width width) {
  return Rate(NarrowBits(width), 1.0 * WideShare(width) / kOneBit);
}

inline double BitsPerKeyOfWidth(Width width) {
  return (1.0 * width / kOneBit + kThresholdBitsPerColumn) * kColumnsPerKey;
}

inline Width ClampedWidth(double bits) {
  return static_cast<Width>(
      std::clamp<double>(bits * kOneBit, kOneBit, kMaxWidth));
}

// The narrowest width whose rate is at most `rate`.
inline Width WidthForRate(double rate) {
  int exponent = 0;
  const double mantissa = std::frexp(rate, &exponent);  // In [0.5, 1).
  return ClampedWidth(std::ceil((2 - 2 * mantissa) * kOneBit) / kOneBit -
                      exponent);
}

}  // namespace bloomline::internal::compact

#endif  // BLOOMLINE_LIB_LAYOUTS_COMPACT_MODEL_H_
