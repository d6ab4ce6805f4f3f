#ifndef BLOOMLINE_TESTS_SUPPORT_AWKWARD_KEYS_H_
#define BLOOMLINE_TESTS_SUPPORT_AWKWARD_KEYS_H_

// Keys and ranges for scan filters. They are short and have few distinct bytes,
// so they often share prefixes, need padding, carry, or end in a delimiter.

#include <algorithm>
#include <cstdint>
#include <random>
#include <string>
#include <utility>

namespace bloomline {

inline constexpr const char* kAwkwardRules[] = {"lengths:1+3+5",
                                                "lengths:2+4,rate:0.01%",
                                                "lengths:6,bits:3",
                                                "lengths:3+4+5+6+7+8+9+255",
                                                "delimiter:/",
                                                "delimiter:0x00,rate:0.1%",
                                                "delimiter:0xff,bits:12.5"};

inline std::string AwkwardKey(uint64_t random_bits) {
  constexpr char kBytes[] = {0, 1, 3, '/', '0', 'a', '\xfe', '\xff'};
  std::string key(std::max(random_bits % 8, random_bits / 8 % 8), '\0');
  random_bits >>= 3;
  for (char& byte : key) byte = kBytes[(random_bits >>= 3) % 8];
  return key;
}

// Two bounds near `key`, mostly in order and close together.
inline std::pair<std::string, std::string> AwkwardRange(const std::string& key,
                                                        uint64_t seed) {
  std::minstd_rand random(seed);
  const auto near = [&](int step) {
    std::string bound = key;
    if (random() % 2 == 0) bound.resize(random() % (key.size() + 2));
    // Adds `step`, as to a big-endian number.
    for (size_t i = bound.size(); i-- > 0 && step != 0; step >>= 8) {
      step += static_cast<uint8_t>(bound[i]);
      bound[i] = static_cast<char>(step);
    }
    if (random() % 4 == 0) bound += AwkwardKey(random()).substr(0, 2);
    return bound;
  };
  std::string low = near(static_cast<int>(random() % 3) - 1);
  std::string high = near(static_cast<int>(random() % 4 * (random() % 7)));
  if (low > high && random() % 8 != 0) low.swap(high);
  return {low, high};
}

}  // namespace bloomline

#endif  // BLOOMLINE_TESTS_SUPPORT_AWKWARD_KEYS_H_
