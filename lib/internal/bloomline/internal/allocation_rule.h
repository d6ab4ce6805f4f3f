#ifndef BLOOMLINE_INTERNAL_ALLOCATION_RULE_H_
#define BLOOMLINE_INTERNAL_ALLOCATION_RULE_H_

// The rule behind AllocateBudget(). This header is not installed.
//
// A table wastes (misses x rate) reads, and each halving of its rate costs a
// fixed number of bits per key. In a fixed total, waste is least when every
// table gets one common base, plus a bonus for its misses per key. A table with
// twice the misses per key gets one halving more.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

namespace bloomline::internal {

// What the compact layout pays to halve its rate, in bits per key.
inline constexpr double kBitsPerHalving = 1.025;

// Here a table wastes one read in ten million misses, so more would buy
// nothing.
inline constexpr double kMostBudgetBits = 24;

// A block has a footer, and its payload is rounded up to a whole line.
inline constexpr double kBlockFooterBits = 8 * 24;
inline constexpr double kBlockLineBits = 8 * 64;

struct FilterDemand {
  double keys;
  double bonus;                   // In bits per key.
  double most = kMostBudgetBits;  // The bits per key that it can use.
};

// A table without misses gets a bonus so low that it is served last.
inline double BonusFor(double keys, double misses) {
  return kBitsPerHalving *
         std::log2(std::max(misses / std::max(keys, 1.0), 1e-300));
}

inline double ClampedBits(double bits, double floor) {
  return std::clamp(bits, floor, kMostBudgetBits);
}

// The highest base at which `demands` take at most `total_bits`. If even the
// floor takes more, it is one that leaves them all at the floor.
double BaseThatFits(const std::vector<FilterDemand>& demands, double total_bits,
                    double floor) noexcept;

}  // namespace bloomline::internal

#endif  // BLOOMLINE_INTERNAL_ALLOCATION_RULE_H_
