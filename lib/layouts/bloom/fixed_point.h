#ifndef BLOOMLINE_LIB_LAYOUTS_BLOOM_FIXED_POINT_H_
#define BLOOMLINE_LIB_LAYOUTS_BLOOM_FIXED_POINT_H_

#include <cstdint>

// The arithmetic of the rate model. Its sum cancels up to 14 digits, so a
// double is too short, and `long double` differs between CPUs. Integers give
// every platform the same bits, and so the same sizes of filters.
namespace bloomline::internal::bloom {

// A signed number below 2^27, in units of 2^-100.
using Fixed = __int128_t;
inline constexpr int kFractionBits = 100;
inline constexpr Fixed kOne = Fixed{1} << kFractionBits;

// Neither may be negative.
constexpr Fixed Multiply(Fixed a, Fixed b) {
  const auto high = [](__uint128_t x) { return x >> 64; };
  const auto low = [](__uint128_t x) { return x & UINT64_MAX; };
  const __uint128_t middle =
      high(a) * low(b) + low(a) * high(b) + high(low(a) * low(b));
  return static_cast<Fixed>(((high(a) * high(b)) << (128 - kFractionBits)) +
                            (middle >> (kFractionBits - 64)));
}

constexpr Fixed Power(Fixed base, uint64_t exponent) {
  Fixed power = kOne;
  for (; exponent > 0; exponent /= 2, base = Multiply(base, base)) {
    if (exponent % 2 == 1) power = Multiply(power, base);
  }
  return power;
}

// e^-x, as (e^-y)^n for y = x / n. This n makes y so small that three terms of
// the series are enough, and its 24 squarings leave 76 of the 100 bits.
constexpr Fixed ExpOfMinus(Fixed x) {
  constexpr uint64_t kSteps = uint64_t{1} << 24;
  const Fixed y = x / kSteps;
  return Power(kOne - y + Multiply(y, y) / 2, kSteps);
}

}  // namespace bloomline::internal::bloom

#endif  // BLOOMLINE_LIB_LAYOUTS_BLOOM_FIXED_POINT_H_
