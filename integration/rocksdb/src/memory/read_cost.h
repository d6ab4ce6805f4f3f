#ifndef BLOOMLINE_ROCKSDB_SRC_MEMORY_READ_COST_H_
#define BLOOMLINE_ROCKSDB_SRC_MEMORY_READ_COST_H_

#include <cstdint>

namespace bloomline::internal {

// A long read costs as much as one more read for every so many bytes. That is
// about a cloud disk's bandwidth over its rate of requests.
inline constexpr double kBytesPerRead = 32 << 10;

// In reads: one for the block, and one for thinning it and the other filters.
inline double ReloadCost(uint64_t stored_bytes) {
  return 2 + static_cast<double>(stored_bytes) / kBytesPerRead;
}

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_MEMORY_READ_COST_H_
