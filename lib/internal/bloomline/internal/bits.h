#ifndef BLOOMLINE_INTERNAL_BITS_H_
#define BLOOMLINE_INTERNAL_BITS_H_

#include <cstddef>
#include <cstdint>
#include <cstring>

// For the few small functions whose call would cost as much as their work.
#define BLOOMLINE_INLINE inline __attribute__((always_inline))

// Arrays stay in registers only if their loops are unrolled.
#define BLOOMLINE_UNROLL _Pragma("GCC unroll 16")

namespace bloomline::internal {

static_assert(sizeof(size_t) == 8, "Bloomline needs a 64-bit target");

template <typename Integer>
BLOOMLINE_INLINE Integer ToLittleEndian(Integer value) {
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
  return static_cast<Integer>(__builtin_bswap64(value) >>
                              (64 - 8 * sizeof(Integer)));
#else
  return value;
#endif
}

template <typename Integer>
BLOOMLINE_INLINE Integer Load(const uint8_t* bytes) {
  Integer value;
  std::memcpy(&value, bytes, sizeof(value));
  return ToLittleEndian(value);
}

template <typename Integer>
BLOOMLINE_INLINE void Store(uint8_t* bytes, Integer value) {
  value = ToLittleEndian(value);
  std::memcpy(bytes, &value, sizeof(value));
}

// Maps `hash` evenly onto [0, range), keeping the order of hashes.
BLOOMLINE_INLINE uint64_t ScaleHash(uint64_t hash, uint64_t range) {
  return static_cast<uint64_t>((static_cast<__uint128_t>(hash) * range) >> 64);
}

// 2^64 divided by the golden ratio. It is odd, so no product loses information.
inline constexpr uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;

constexpr uint64_t DivideRoundingUp(uint64_t dividend, uint64_t divisor) {
  return (dividend + divisor - 1) / divisor;
}

}  // namespace bloomline::internal

#endif  // BLOOMLINE_INTERNAL_BITS_H_
