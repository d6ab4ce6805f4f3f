#ifndef BLOOMLINE_BENCH_SUPPORT_BIG_ENDIAN_H_
#define BLOOMLINE_BENCH_SUPPORT_BIG_ENDIAN_H_

#include <cstdint>
#include <string>

namespace bloomline::bench {

// The last `size` bytes of `number`, which sort as the numbers do.
inline std::string BigEndianBytes(uint64_t number, size_t size = 8) {
  std::string bytes(size, '\0');
  for (; size > 0; number >>= 8) bytes[--size] = static_cast<char>(number);
  return bytes;
}

}  // namespace bloomline::bench

#endif  // BLOOMLINE_BENCH_SUPPORT_BIG_ENDIAN_H_
