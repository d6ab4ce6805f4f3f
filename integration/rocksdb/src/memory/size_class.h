#ifndef BLOOMLINE_ROCKSDB_SRC_MEMORY_SIZE_CLASS_H_
#define BLOOMLINE_ROCKSDB_SRC_MEMORY_SIZE_CLASS_H_

// An allocator rounds each request up to one of its size classes. jemalloc's
// lie up to 25% apart, so memory is counted by class and not by request.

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

// The memory that a request for `bytes` would really take.
inline size_t SizeClassOf(size_t bytes) noexcept {
  void* const trial = std::malloc(bytes);
  if (trial == nullptr) return bytes;
  const size_t allocated = AllocatedBytes(trial);
  std::free(trial);
  return allocated;
}

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_MEMORY_SIZE_CLASS_H_
