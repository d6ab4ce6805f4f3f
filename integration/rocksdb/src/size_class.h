#ifndef BLOOMLINE_ROCKSDB_SRC_SIZE_CLASS_H_
#define BLOOMLINE_ROCKSDB_SRC_SIZE_CLASS_H_

// An allocator rounds each request up to one of its size classes. jemalloc's
// lie up to 25% apart, and RocksDB charges the block cache for the whole class.

#include <cstddef>
#include <cstdlib>

#ifdef __APPLE__
#include <malloc/malloc.h>
#else
#include <malloc.h>
#endif

namespace bloomline::internal {

// The memory that a block from malloc() really takes.
inline size_t AllocatedBytes(void* block) {
#ifdef __APPLE__
  return malloc_size(block);
#else
  return malloc_usable_size(block);
#endif
}

// The largest filter block that takes no more memory than one of `bytes`.
inline size_t LargestBlockInSizeClass(size_t bytes) noexcept {
  // RocksDB reads a block together with its compression type and checksum.
  constexpr size_t kTrailerBytes = 5;
  void* const trial = std::malloc(bytes + kTrailerBytes);
  if (trial == nullptr) return bytes;
  const size_t allocated = AllocatedBytes(trial);
  std::free(trial);
  return allocated - kTrailerBytes;
}

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_SIZE_CLASS_H_
