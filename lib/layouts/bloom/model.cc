#include "layouts/bloom/model.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "layouts/bloom/fixed_point.h"
#include "layouts/bloom/geometry.h"

namespace bloomline::internal::bloom {
namespace {

// For a key's probes and a set of c bits of the line, at index c.
struct Subsets {
  // How many such sets lie among the key's bits, on average.
  Fixed weight[kMaxProbes + 1];
  // The chance that the key sets any of a given set's bits.
  Fixed hit[kMaxProbes + 1];
};

// By the number of probes, each of which is one more random bit of the line.
constexpr auto kSubsets = [] {
  std::array<Subsets, kMaxProbes + 1> all = {};
  // The chance that the probes so far are exactly d distinct bits.
  std::array<Fixed, kMaxProbes + 1> distinct = {kOne};
  // The chance that they all miss a given set of c bits.
  std::array<Fixed, kMaxProbes + 1> missed = {};
  for (Fixed& chance : missed) chance = kOne;
  for (uint32_t probes = 1; probes <= kMaxProbes; ++probes) {
    for (uint32_t d = probes; d > 0; --d) {
      distinct[d] =
          (distinct[d] * d + distinct[d - 1] * (kLineBits - d + 1)) / kLineBits;
    }
    distinct[0] = 0;
    auto sets = distinct;  // Times (d choose c).
    for (uint32_t c = 1; c <= kMaxProbes; ++c) {
      Fixed& weight = all[probes].weight[c];
      for (uint32_t d = c; d <= probes; ++d) {
        sets[d] = sets[d] * (d - c + 1) / c;
        weight += sets[d];
      }
      missed[c] = missed[c] * (kLineBits - c) / kLineBits;
      all[probes].hit[c] = kOne - missed[c];
    }
  }
  return all;
}();

// The chance that an absent key finds all its bits set, by inclusion and
// exclusion over the subsets of them that are clear. `spared(hit)` is the
// chance that a subset stays clear, if each key of its line hits it with that
// chance.
template <typename Spared>
double AllProbesSet(uint32_t probes, Spared spared) {
  const Subsets& subsets = kSubsets[probes];
  Fixed sum = kOne;
  for (uint32_t c = 1; c <= probes; ++c) {
    const Fixed term = Multiply(subsets.weight[c], spared(subsets.hit[c]));
    sum += c % 2 == 0 ? term : -term;
  }
  return std::max(static_cast<double>(sum) / static_cast<double>(kOne), 0.0);
}

// The millibits from which 2, 3, 4 and more probes give a lower rate than one
// probe fewer. Finding these takes hundreds of calls of Rate(), so they stand
// here, and a test derives them again.
constexpr uint32_t kMoreProbesFrom[] = {
    2082,  3585,  5104,  6674,  8318,  10058, 11921, 13933,
    16124, 18528, 21185, 24140, 27445, 31162, 35361, 40127,
    45559, 51775, 58916, 67148, 76673, 87732};

// A fit to the inverse of the model, within 60 millibits.
double RoughMillibits(double rate) {
  const double halvings = -std::log2(rate);
  double millibits = 0;
  for (double coefficient : {0.00085038, -0.042598, 2.1659, -8.6482, 1463.5}) {
    millibits = (millibits + coefficient) * halvings;
  }
  return millibits;
}

}  // namespace

double RateOfFilter(uint64_t keys, uint64_t lines, uint32_t probes) {
  if (keys == 0 || lines == 0) return 0;
  return AllProbesSet(
      probes, [&](Fixed hit) { return Power(kOne - hit / lines, keys); });
}

// The keys in a line of a large filter follow a Poisson distribution.
double Rate(uint32_t millibits, uint32_t probes) {
  const Fixed keys_per_line = kOne * kLineBits * 1000 / millibits;
  return AllProbesSet(probes, [&](Fixed hit) {
    return ExpOfMinus(Multiply(keys_per_line, hit));
  });
}

Density DensityOf(uint32_t millibits) {
  uint32_t probes = 1;
  for (uint32_t from : kMoreProbesFrom) probes += millibits >= from;
  return {millibits, probes, Rate(millibits, probes)};
}

// Each step corrects the guess by the error that the fit shows there, so it
// takes two or three. The guesses are in floating point, but their rounding can
// change only the number of steps.
Density DensityForRate(double rate) {
  const double wanted = RoughMillibits(rate);
  uint32_t low = kMinMillibits;  // All below are too few.
  Density enough = {kMaxMillibits + 1, 0, 0};
  for (double guess = wanted; low < enough.millibits;) {
    const Density tried = DensityOf(static_cast<uint32_t>(
        std::clamp<double>(std::ceil(guess), low, enough.millibits - 1)));
    guess = tried.millibits + wanted - RoughMillibits(tried.rate);
    if (tried.rate <= rate || tried.millibits == kMaxMillibits) {
      enough = tried;
      // So close a rate leaves no room for a whole millibit less.
      if (guess > tried.millibits - 0.5) break;
    } else {
      low = tried.millibits + 1;
    }
  }
  return enough;
}

}  // namespace bloomline::internal::bloom
