#ifndef BLOOMLINE_ROCKSDB_SRC_MEMORY_READ_COST_H_
#define BLOOMLINE_ROCKSDB_SRC_MEMORY_READ_COST_H_

namespace bloomline::internal {

// A long read costs as much as one more read for every so many bytes. That is
// about a cloud disk's bandwidth over its rate of requests.
inline constexpr double kBytesPerRead = 32 << 10;

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_MEMORY_READ_COST_H_
