#ifndef BLOOMLINE_LIB_LAYOUTS_BLOOM_REAL_H_
#define BLOOMLINE_LIB_LAYOUTS_BLOOM_REAL_H_

#include <array>
#include <cstddef>
#include <cstdint>

// The arithmetic of the rate model. Its sum cancels up to 14 digits, so the
// rounding of each step shows in the sizes of filters, and those must not
// change. Release 1.0.0 rounded as x86-64's `long double` does. This rounds in
// the same way, but in integers, so that every platform gets the same bits.
namespace bloomline::internal::bloom {

// A signed number below 2^27, in units of 2^-100.
using Fixed = __int128_t;
inline constexpr int kFractionBits = 100;
inline constexpr Fixed kOne = Fixed{1} << kFractionBits;

constexpr uint64_t High(__uint128_t x) {
  return static_cast<uint64_t>(x >> 64);
}
constexpr uint64_t Low(__uint128_t x) { return static_cast<uint64_t>(x); }
constexpr __uint128_t Wide(uint64_t a, uint64_t b) {
  return __uint128_t{a} * b;
}

// Neither may be negative.
constexpr Fixed Multiply(Fixed a, Fixed b) {
  const __uint128_t middle = Wide(High(a), Low(b)) + Wide(Low(a), High(b)) +
                             High(Wide(Low(a), Low(b)));
  return static_cast<Fixed>((Wide(High(a), High(b)) << (128 - kFractionBits)) +
                            (middle >> (kFractionBits - 64)));
}

// To 64 significant bits, with a tie going to the even neighbour.
constexpr Fixed Round(Fixed x) {
  const uint64_t magnitude = High(x ^ x >> 127);
  const uint64_t dropped =
      ~uint64_t{0} >> 1 >> __builtin_clzll(2 * magnitude + 1);
  const bool odd = (Low(x) & (dropped + 1)) != 0;
  return (x + (dropped + odd) / 2) & ~Fixed{dropped};
}

// 1 / x, for x from 1 to 128.
constexpr Fixed RoundedInverse(double x) {
  const Fixed quotient = (Fixed{1} << 126) / static_cast<uint64_t>(x * 0x1p52);
  // The last bit stands for the remainder, which breaks what looks like a tie.
  return Round(quotient << (kFractionBits + 52 - 126) | 1);
}

inline constexpr Fixed kLn2 = Fixed{0xB17217F7D} << 64 | 0x1CF79ABC9E3B3980;

// 2^(i / 256 - 1).
inline constexpr auto kPowersOfTwo = [] {
  Fixed step = 0;  // 2^(1 / 256), by its Taylor series.
  Fixed term = kOne;
  for (int n = 1; term > 0; ++n) {
    step += term;
    term = Multiply(term, kLn2 / 256) / n;
  }
  std::array<Fixed, 512> powers = {kOne / 2};
  for (size_t i = 1; i < powers.size(); ++i)
    powers[i] = Multiply(powers[i - 1], step);
  return powers;
}();

// 2^f for f between -1 and 1, to about 78 bits.
constexpr Fixed PowerOfTwo(Fixed f) {
  constexpr Fixed kStep = kOne / 256;
  const Fixed y = Multiply(f & (kStep - 1), kLn2);
  // e^y = 1 + y + y^2 (1/2 + y/6 + ...). As y is below 2^-8, 64 bits are enough
  // for the last part.
  const uint64_t scaled = Low(y >> (kFractionBits - 72));
  uint64_t series = 0;
  for (uint64_t factorial : {5040, 720, 120, 24, 6, 2}) {
    series = (High(Wide(series, scaled)) >> 8) + ~uint64_t{0} / factorial;
  }
  const Fixed rest = Fixed{High(Wide(High(Wide(scaled, scaled)), series))}
                     << (kFractionBits - 80);
  return Multiply(kPowersOfTwo[High(f + kOne) / High(kStep)], kOne + y + rest);
}

// e^-x for x from 0 to 50, as 2^(-f - halvings). It rounds where `expl` does.
constexpr Fixed RoundedDecay(Fixed x) {
  // log2(e), in a part that is short enough to multiply exactly, and the rest.
  constexpr Fixed kHead = Fixed{0xB8AA} << (kFractionBits - 15);
  constexpr Fixed kTail = Fixed{0xECA5705FC2EEFA20} << (kFractionBits - 81);
  const Fixed head = Multiply(x, kHead);
  const Fixed tail = Multiply(x, kTail);
  const Fixed halvings = (head + tail + kOne / 2) & -kOne;
  const Fixed whole_head = kHead * Low((x + kOne / 2) >> kFractionBits);
  const Fixed f = Round(
      Round(whole_head - halvings + Round(head - whole_head)) + Round(tail));
  return Round(kOne + Round(PowerOfTwo(-f) - kOne)) >>
         (halvings >> kFractionBits);
}

}  // namespace bloomline::internal::bloom

#endif  // BLOOMLINE_LIB_LAYOUTS_BLOOM_REAL_H_
