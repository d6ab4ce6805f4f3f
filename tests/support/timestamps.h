#ifndef BLOOMLINE_TESTS_SUPPORT_TIMESTAMPS_H_
#define BLOOMLINE_TESTS_SUPPORT_TIMESTAMPS_H_

#include <rocksdb/comparator.h>

#include <cstdint>
#include <string>

// Older releases export this, but declare it in no installed header.
namespace ROCKSDB_NAMESPACE {
const Comparator* BytewiseComparatorWithU64Ts();
}  // namespace ROCKSDB_NAMESPACE

namespace bloomline {

// In the little-endian form that this comparator reads.
inline std::string Timestamp(uint64_t time) {
  std::string bytes;
  for (; bytes.size() < 8; time >>= 8) bytes += static_cast<char>(time);
  return bytes;
}

}  // namespace bloomline

#endif  // BLOOMLINE_TESTS_SUPPORT_TIMESTAMPS_H_
