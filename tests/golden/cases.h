#ifndef BLOOMLINE_TESTS_GOLDEN_CASES_H_
#define BLOOMLINE_TESTS_GOLDEN_CASES_H_

#include <cstddef>
#include <cstdint>
#include <fstream>
#include <sstream>
#include <stdexcept>
#include <string>

namespace bloomline::test {

inline constexpr size_t kGoldenAbsentKeys = 10'000;

// A block in this folder, which every later release must read. A released one
// is never rewritten or removed, even when the writer would now choose other
// bytes.
struct GoldenCase {
  const char* name;
  size_t keys;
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
    {"v1-empty", 0, 0, 0},
    {"v1-bloom-one-key", 1, 0, 0},
    {"v1-bloom", 1000, 0, 98},
    {"v1-bloom-two-rounds", 600, 0x80C0FFEE, 137},
    {"v1-bloom-three-rounds", 300, 0, 0},
    {"v1-compact-one-layer", 8, 0, 153},
    {"v1-compact", 1000, 0, 79},
    {"v1-compact-fractional", 4000, 0x80C0FFEE, 81},
    {"v1-compact-fills-bloom", 1000, 0, 26},
    {"v1-compact-widest", 500, 0, 0},
    {"v1-compact-large", 70'000, 0, 4348},
};

// Their lengths reach each branch of XXH3, and most end above 0x7F.
inline std::string GoldenKey(size_t index) {
  return std::to_string(index) +
         std::string(index % 300, static_cast<char>(128 + index % 128));
}

}  // namespace bloomline::test

#endif  // BLOOMLINE_TESTS_GOLDEN_CASES_H_
