#include "support/failing_new.h"

#include <malloc.h>

#include <algorithm>
#include <cstddef>
#include <cstdlib>
#include <new>

namespace {

using std::align_val_t;
using std::nothrow_t;

constexpr align_val_t kUsual{alignof(std::max_align_t)};

void* TryNew(size_t size, align_val_t alignment = kUsual) {
  int& left = bloomline::allocations_left;
  if (left >= 0 && left-- == 0) return nullptr;
  void* memory = nullptr;
  const int error =
      posix_memalign(&memory, static_cast<size_t>(std::max(alignment, kUsual)),
                     std::max<size_t>(size, 1));
  if (error != 0) return nullptr;
  bloomline::heap_bytes += static_cast<int64_t>(malloc_usable_size(memory));
  return memory;
}

void Free(void* memory) {
  bloomline::heap_bytes -= static_cast<int64_t>(malloc_usable_size(memory));
  std::free(memory);
}

void* New(size_t size, align_val_t alignment = kUsual) {
  void* memory = TryNew(size, alignment);
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}

}  // namespace

// Each form is replaced, since a sanitizer or RocksDB's allocator has its own.
void* operator new(size_t size) { return New(size); }
void* operator new[](size_t size) { return New(size); }
void* operator new(size_t size, align_val_t to) { return New(size, to); }
void* operator new[](size_t size, align_val_t to) { return New(size, to); }
void* operator new(size_t size, const nothrow_t&) noexcept {
  return TryNew(size);
}
void* operator new[](size_t size, const nothrow_t&) noexcept {
  return TryNew(size);
}
void* operator new(size_t size, align_val_t to, const nothrow_t&) noexcept {
  return TryNew(size, to);
}
void* operator new[](size_t size, align_val_t to, const nothrow_t&) noexcept {
  return TryNew(size, to);
}
void operator delete(void* p) noexcept { Free(p); }
void operator delete[](void* p) noexcept { Free(p); }
void operator delete(void* p, size_t) noexcept { Free(p); }
void operator delete[](void* p, size_t) noexcept { Free(p); }
void operator delete(void* p, align_val_t) noexcept { Free(p); }
void operator delete[](void* p, align_val_t) noexcept { Free(p); }
void operator delete(void* p, size_t, align_val_t) noexcept { Free(p); }
void operator delete[](void* p, size_t, align_val_t) noexcept { Free(p); }
