#ifndef BLOOMLINE_LIB_CHANGING_MURMUR3_H_
#define BLOOMLINE_LIB_CHANGING_MURMUR3_H_

#include <algorithm>
#include <cstdint>
#include <string_view>

#include "bloomline/internal/bits.h"

// Austin Appleby's MurmurHash3, in its x64 128-bit form, with seed 0.
namespace bloomline::internal::murmur3 {

struct Digest {
  uint64_t low;
  uint64_t high;
};

inline constexpr uint64_t kLowFactor = 0x87C37B91114253D5;
inline constexpr uint64_t kHighFactor = 0x4CF5AD432745937F;

inline uint64_t Rotate(uint64_t word, int bits) {
  return word << bits | word >> (64 - bits);
}

inline uint64_t ScrambleLow(const uint8_t* block) {
  return Rotate(Load<uint64_t>(block) * kLowFactor, 31) * kHighFactor;
}

inline uint64_t ScrambleHigh(const uint8_t* block) {
  return Rotate(Load<uint64_t>(block + 8) * kHighFactor, 33) * kLowFactor;
}

inline uint64_t Avalanche(uint64_t word) {
  word = (word ^ word >> 33) * 0xFF51AFD7ED558CCD;
  word = (word ^ word >> 33) * 0xC4CEB9FE1A85EC53;
  return word ^ word >> 33;
}

inline Digest Hash(std::string_view key) {
  constexpr size_t kBlock = 16;
  const auto* block = reinterpret_cast<const uint8_t*>(key.data());
  uint64_t low = 0;
  uint64_t high = 0;
  size_t left = key.size();
  for (; left >= kBlock; left -= kBlock, block += kBlock) {
    low = (Rotate(low ^ ScrambleLow(block), 27) + high) * 5 + 0x52DCE729;
    high = (Rotate(high ^ ScrambleHigh(block), 31) + low) * 5 + 0x38495AB5;
  }
  // Zeros scramble to zero, so padding the tail changes nothing.
  uint8_t tail[kBlock] = {};
  std::copy_n(block, left, tail);
  low ^= ScrambleLow(tail) ^ key.size();
  high ^= ScrambleHigh(tail) ^ key.size();

  low += high;
  high = Avalanche(high + low);
  low = Avalanche(low) + high;
  return {low, low + high};
}

}  // namespace bloomline::internal::murmur3

#endif  // BLOOMLINE_LIB_CHANGING_MURMUR3_H_
