#ifndef BLOOMLINE_LIB_CHANGING_CENSUS_H_
#define BLOOMLINE_LIB_CHANGING_CENSUS_H_

#include <algorithm>
#include <array>
#include <cmath>

#include "bloomline/filter_options.h"
#include "layouts/bloom/geometry.h"

// What a filter's set bits say about its keys and its rate.
namespace bloomline::internal {

// Baseline x86-64 has no POPCNT, so this is a loop that compilers can
// vectorise.
inline uint32_t CountBits(const uint8_t* bytes, size_t size) {
  uint32_t sum = 0;
  for (size_t i = 0; i < size; ++i) {
    uint8_t byte = bytes[i];
    byte -= byte >> 1 & 0x55;
    byte = (byte & 0x33) + (byte >> 2 & 0x33);
    sum += (byte + (byte >> 4)) & 0x0F;
  }
  return sum;
}

struct Census {
  double bits = 0;
  double set_bits = 0;
  double rate = 0;
  double hit_chance = 0;  // That one key sets a given bit.

  // The number that is expected to leave this many bits clear. With none clear
  // it is a lower bound.
  double Keys() const {
    return std::log1p(-std::min(set_bits, bits - 1) / bits) /
           std::log1p(-hit_chance);
  }
};

// Counts all lines of a blocked filter, or a sample of them.
class LineCounter {
 public:
  void Count(const uint8_t* lines, size_t size) {
    for (size_t at = 0; at < size; at += bloom::kLineBytes) {
      ++lines_by_fill_[CountBits(lines + at, bloom::kLineBytes)];
      ++counted_;
    }
  }

  // Lines are unevenly loaded, so the rate is the mean of theirs.
  Census Of(uint64_t all_lines, uint32_t probes) const {
    const auto lines = static_cast<double>(all_lines);
    Census census;
    census.bits = lines * bloom::kLineBits;
    for (uint32_t fill = 1; fill <= bloom::kLineBits; ++fill) {
      census.set_bits += 1.0 * lines_by_fill_[fill] * fill;
      census.rate += lines_by_fill_[fill] / counted_ *
                     std::pow(1.0 * fill / bloom::kLineBits, probes);
    }
    census.set_bits *= lines / counted_;
    census.hit_chance =
        (1 - std::pow(1 - 1.0 / bloom::kLineBits, probes)) / lines;
    return census;
  }

 private:
  std::array<uint32_t, bloom::kLineBits + 1> lines_by_fill_ = {};
  double counted_ = 0;
};

inline bool IsSaturated(const FilterStats& stats) {
  // A filter that is just full must not be called saturated by chance.
  constexpr double kSaturatedLoad = 1.1;
  const bool overfull =
      stats.fill == 1 ||
      static_cast<double>(stats.estimated_keys) >
          kSaturatedLoad * static_cast<double>(stats.capacity);
  return overfull && stats.rate > stats.target_rate;
}

}  // namespace bloomline::internal

#endif  // BLOOMLINE_LIB_CHANGING_CENSUS_H_
