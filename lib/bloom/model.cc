#include "bloom/model.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "bloomline/internal/bloom_geometry.h"

namespace bloomline::internal::bloom {
namespace {

// The sum below cancels about twelve digits at the lowest rates.
using Real = long double;

// The chance that `probes` throws into a line hit exactly d distinct bits.
std::array<Real, kMaxProbes + 1> DistinctBitChances(uint32_t probes) {
  std::array<Real, kMaxProbes + 1> chance = {1};
  for (uint32_t thrown = 1; thrown <= probes; ++thrown) {
    for (uint32_t d = thrown; d > 0; --d) {
      chance[d] =
          (chance[d] * d + chance[d - 1] * (kLineBits - d + 1)) / kLineBits;
    }
    chance[0] = 0;
  }
  return chance;
}

// The chance that all of a probe's bits are set, by inclusion and exclusion
// over the subsets of them that are clear. `spared(p)` is the chance that a
// subset stays clear, if each key of its line hits it with chance p.
template <typename Spared>
double AllBitsSet(uint32_t probes, Spared spared) {
  auto subsets = DistinctBitChances(probes);  // Times (d choose `clear`).
  Real sum = 1;
  for (uint32_t clear = 1; clear <= probes; ++clear) {
    Real weight = 0;
    for (uint32_t d = clear; d <= probes; ++d) {
      subsets[d] = subsets[d] * (d - clear + 1) / clear;
      weight += subsets[d];
    }
    Real missed = 1;
    for (uint32_t i = 0; i < probes; ++i)
      missed *= 1 - Real{1} * clear / kLineBits;
    sum += (clear % 2 == 0 ? weight : -weight) * spared(1 - missed);
  }
  return static_cast<double>(std::max<Real>(sum, 0));
}

}  // namespace

double Rate(double bits_per_key, uint32_t probes) {
  const Real keys_per_line = Real{kLineBits} / bits_per_key;
  return AllBitsSet(probes,
                    [&](Real hit) { return std::exp(-keys_per_line * hit); });
}

double RateOfFilter(uint64_t keys, uint64_t lines, uint32_t probes) {
  if (lines == 0) return 0;
  return AllBitsSet(probes, [&](Real hit) {
    return std::exp(keys * std::log1p(-hit / lines));
  });
}

uint32_t BestProbes(double bits_per_key) {
  uint32_t best = 1;
  for (double rate = Rate(bits_per_key, best); best < kMaxProbes; ++best) {
    const double next = Rate(bits_per_key, best + 1);
    if (next >= rate) break;
    rate = next;
  }
  return best;
}

uint32_t MillibitsForRate(double rate) {
  uint32_t low = 1000;
  uint32_t high = 100000;  // Reaches 1.1e-10.
  while (low < high) {
    const uint32_t middle = (low + high) / 2;
    const double bits = middle / 1000.0;
    if (Rate(bits, BestProbes(bits)) <= rate) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return low;
}

}  // namespace bloomline::internal::bloom
