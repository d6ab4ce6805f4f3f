#ifndef BLOOMLINE_TESTS_STRESS_SEEK_KEYS_H_
#define BLOOMLINE_TESTS_STRESS_SEEK_KEYS_H_

// Keys with wide gaps between them, in the shapes that seek filters must learn.

#include <cstdint>
#include <string>

#include "settings.h"
#include "support/awkward_keys.h"

namespace bloomline::stress {

inline std::string BigEndian(uint64_t number) {
  std::string bytes(8, '\0');
  for (size_t i = 8; i > 0; number >>= 8)
    bytes[--i] = static_cast<char>(number);
  return bytes;
}

inline uint64_t Scatter(uint64_t number) {
  number *= 0x9E3779B97F4A7C15;
  return (number ^ number >> 29) * 0xBF58476D1CE4E5B9;
}

inline std::string Word(uint64_t bits) {
  std::string word(1 + bits % 7, '\0');
  for (char& letter : word) letter = "eeetaonisrhldcuz"[(bits >>= 4) % 16];
  return word;
}

// The keys of odd numbers are never written.
inline std::string SeekKey(KeyShape shape, uint64_t number) {
  const uint64_t bits = Scatter(number);
  if (shape == KeyShape::kMixed) {
    shape = static_cast<KeyShape>((bits >> 40) % static_cast<int>(shape));
  }
  switch (shape) {
    case KeyShape::kHash:
      return BigEndian(bits) + BigEndian(Scatter(bits));
    case KeyShape::kNumber:
      return BigEndian(number * 37);
    case KeyShape::kDeviceAndTime:
      return BigEndian(Scatter(number / 8) >> 24) + BigEndian(bits >> 44);
    case KeyShape::kDecimal:
      return "row" + std::to_string(bits >> (24 + number % 16));
    case KeyShape::kPath:
      return "/srv/" + Word(Scatter(number / 512)) + '/' +
             std::string(number / 64 % 16 == 0 ? 300 : 0, 'x') +
             Word(Scatter(number / 8)) + '/' + Word(bits >> 8);
    default:
      return AwkwardKey(bits >> 30);
  }
}

// A key that may be written or not, or the same cut short or changed a little.
inline std::string SeekTarget(const Life& life, Random& random) {
  std::string key = SeekKey(life.key_shape, random.Below(2 * life.keys));
  const uint64_t change = random.Below(8);
  if (change == 0) key.resize(random.Below(key.size() + 2));
  if (change == 1) key.push_back(random.Of({'\0', '\xff'}));
  if (change == 2 && !key.empty()) {
    key[random.Below(key.size())] = static_cast<char>(random.Next());
  }
  return key;
}

}  // namespace bloomline::stress

#endif  // BLOOMLINE_TESTS_STRESS_SEEK_KEYS_H_
