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

inline std::string ReadGolden(const std::string& folder,
                              const std::string& file) {
  const std::string path = folder + "/" + file;
  std::ostringstream bytes;
  if (!(bytes << std::ifstream(path, std::ios::binary).rdbuf())) {
    throw std::runtime_error("cannot read " + path);
  }
  return bytes.str();
}

// A block in this folder, which every later release must read. A released one
// is never rewritten or removed, even when the writer would now choose other
// bytes.
struct GoldenCase {
  const char* name;
  size_t keys;
  uint32_t key_transform;
  size_t false_positives;  // Among the next kGoldenAbsentKeys keys.

  std::string Read(const std::string& folder) const {
    return ReadGolden(folder, name + std::string(".block"));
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

// A scan filter in this folder, under the same promise.
struct GoldenScan {
  const char* file;
  const char* rule;
  size_t keys;
  // Of the next kGoldenAbsentKeys keys, those that may match as a prefix.
  size_t matches;
};

inline constexpr GoldenScan kGoldenScans[] = {
    {"v1-empty.scan", "lengths:8", 0, 2},
    {"v1-lengths.scan", "lengths:3+7+255", 1000, 90},
    {"v1-delimiter.scan", "delimiter:/,bits:5", 1000, 343},
};

inline std::string GoldenScanKey(size_t index) {
  return std::to_string(index % 40) + "/" + std::to_string(index) + "/" +
         GoldenKey(index) + "/";
}

}  // namespace bloomline::test

#endif  // BLOOMLINE_TESTS_GOLDEN_CASES_H_
