#include "support/heap_meter.h"

#include <malloc.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <new>

namespace {

struct Meter {
  bool on = false;
  int64_t held = 0;
  int64_t peak = 0;
};

thread_local Meter meter;

void* Counted(void* memory) {
  if (memory == nullptr) throw std::bad_alloc();
  if (meter.on) {
    meter.held += static_cast<int64_t>(malloc_usable_size(memory));
    meter.peak = std::max(meter.peak, meter.held);
  }
  return memory;
}

void Release(void* memory) {
  if (meter.on) meter.held -= static_cast<int64_t>(malloc_usable_size(memory));
  std::free(memory);
}

}  // namespace

// The library's array and nothrow forms call these.
void* operator new(size_t size) { return Counted(std::malloc(size)); }
void operator delete(void* memory) noexcept { Release(memory); }
void operator delete(void* memory, size_t) noexcept { Release(memory); }

void* operator new(size_t size, std::align_val_t alignment) {
  return Counted(memalign(static_cast<size_t>(alignment), size));
}
void operator delete(void* memory, std::align_val_t) noexcept {
  Release(memory);
}
void operator delete(void* memory, size_t, std::align_val_t) noexcept {
  Release(memory);
}

namespace bloomline::bench {

size_t PeakHeapBytes(const std::function<void()>& work) {
  meter = {true, 0, 0};
  work();
  meter.on = false;
  return static_cast<size_t>(meter.peak);
}

}  // namespace bloomline::bench
