#ifndef BLOOMLINE_SEEKS_BIT_STRING_H_
#define BLOOMLINE_SEEKS_BIT_STRING_H_

// Strings of bits in 64-bit words. The first bit is a word's highest, so words
// compare as their strings do. Reads and writes may touch the word after the
// last bit, so every string has a spare one.

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include "bloomline/internal/bits.h"

namespace bloomline::seeks {

// Limits an entry, so that a lookup's buffers fit on the stack. It is about 200
// bytes of text or 128 of binary, after the keys' common prefix.
inline constexpr size_t kMaxBits = 1024;

// Keys and targets end after this many bits, so keys that agree for as long are
// repeats. An entry may go on with zeros.
inline constexpr size_t kMaxDepth = kMaxBits - 64;

using BitString = std::array<uint64_t, kMaxBits / 64 + 2>;

// `value` must not be 0.
BLOOMLINE_INLINE size_t LeadingZeros(uint64_t value) {
  return static_cast<size_t>(__builtin_clzll(value));
}

BLOOMLINE_INLINE size_t BitWidth(uint64_t value) {
  return value == 0 ? 0 : 64 - LeadingZeros(value);
}

// The 64 bits from `at` on.
BLOOMLINE_INLINE uint64_t Peek(const uint64_t* words, size_t at) {
  const uint64_t* word = words + at / 64;
  return word[0] << (at % 64) | word[1] >> 1 >> (63 - at % 64);
}

// The number in the `width` < 64 bits from `at` on.
BLOOMLINE_INLINE uint64_t Field(const uint64_t* words, size_t at,
                                size_t width) {
  return Peek(words, at) >> 1 >> (63 - width);
}

// How many of the next `count` bits agree before the first that differs.
BLOOMLINE_INLINE size_t CommonBits(const uint64_t* a, size_t a_at,
                                   const uint64_t* b, size_t b_at,
                                   size_t count) {
  for (size_t done = 0; done < count; done += 64) {
    const uint64_t differing = Peek(a, a_at + done) ^ Peek(b, b_at + done);
    if (differing != 0) return std::min(count, done + LeadingZeros(differing));
  }
  return count;
}

// Appends to a string, and keeps the rest of its last word zero.
class BitWriter {
 public:
  // Drops the bits from `size` on.
  BitWriter(uint64_t* words, size_t size) : words_(words), size_(size) {
    words[size / 64] =
        size % 64 == 0 ? 0 : words[size / 64] & ~(~uint64_t{0} >> (size % 64));
    words[size / 64 + 1] = 0;
  }

  size_t size() const { return size_; }

  // `value` must fit in `width` < 64 bits.
  BLOOMLINE_INLINE void Put(uint64_t value, size_t width) {
    const uint64_t bits = value << 1 << (63 - width);
    uint64_t* word = words_ + size_ / 64;
    word[0] |= bits >> (size_ % 64);
    word[1] = bits << 1 << (63 - size_ % 64);
    size_ += width;
  }

  BLOOMLINE_INLINE void Copy(const uint64_t* from, size_t at, size_t count) {
    for (size_t done = 0; done < count; done += 63) {
      const size_t width = std::min<size_t>(63, count - done);
      Put(Field(from, at + done, width), width);
    }
  }

 private:
  uint64_t* words_;
  size_t size_;
};

}  // namespace bloomline::seeks

#endif  // BLOOMLINE_SEEKS_BIT_STRING_H_
