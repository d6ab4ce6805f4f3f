#ifndef BLOOMLINE_TESTS_GOLDEN_CASES_H_
#define BLOOMLINE_TESTS_GOLDEN_CASES_H_

#include <cstddef>
#include <cstdint>
#include <fstream>
#include <sstream>
#include <stdexcept>
#include <string>

#include "lib/code_path.h"

namespace bloomline::test {

inline constexpr size_t kGoldenAbsentKeys = 10'000;

// A block in this folder. A released one is never rewritten or removed.
struct GoldenCase {
  const char* name;
  size_t keys;
  // Bloom's thousandths of a bit per key and its probes, then the least and the
  // most fingerprint bits of a compact block, in 16.16 fixed point.
  Geometry geometry;
  uint32_t key_transform;
  size_t false_positives;  // Among the next kGoldenAbsentKeys keys.

  std::string Path(const std::string& folder) const {
    return folder + "/" + name + ".block";
  }

  std::string Read(const std::string& folder) const {
    std::ostringstream bytes;
    if (!(bytes << std::ifstream(Path(folder), std::ios::binary).rdbuf())) {
      throw std::runtime_error("cannot read " + Path(folder));
    }
    return bytes.str();
  }
};

inline constexpr GoldenCase kGoldenCases[] = {
    {"v1-empty", 0, {10000, 6, 0, 0}, 0, 0},
    {"v1-bloom-one-key", 1, {10000, 6, 0, 0}, 0, 0},
    {"v1-bloom", 1000, {10000, 6, 0, 0}, 0, 98},
    {"v1-bloom-two-rounds", 600, {9500, 11, 0, 0}, 0x80C0FFEE, 137},
    {"v1-bloom-three-rounds", 300, {64000, 24, 0, 0}, 0, 0},
    {"v1-compact-one-layer", 8, {64000, 16, 0x50000, 0x50000}, 0, 153},
    {"v1-compact", 1000, {10000, 6, 0x70000, 0x70000}, 0, 79},
    {"v1-compact-fractional",
     4000,
     {10000, 6, 0x6B852, 0x6B852},
     0x80C0FFEE,
     81},
    {"v1-compact-fills-bloom", 1000, {10000, 6, 0x6B852, 0x9E000}, 0, 26},
    {"v1-compact-widest", 500, {64000, 16, 0x1E8000, 0x1E8000}, 0, 0},
    {"v1-compact-large", 70'000, {4000, 3, 0x14000, 0x14000}, 0, 4348},
};

// Their lengths reach each branch of XXH3, and most end above 0x7F.
inline std::string GoldenKey(size_t index) {
  return std::to_string(index) +
         std::string(index % 300, static_cast<char>(128 + index % 128));
}

}  // namespace bloomline::test

#endif  // BLOOMLINE_TESTS_GOLDEN_CASES_H_
