#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <new>

#include "bloomline/rocksdb.h"
#include "memory/size_class.h"

namespace bloomline {
namespace {

constexpr size_t kCacheLineBytes = 64;

size_t OffsetInLine(const void* block) {
  return reinterpret_cast<uintptr_t>(block) % kCacheLineBytes;
}

// Whether malloc() already starts 4 KiB blocks on cache lines. It does if it
// packs blocks of equal size together, as jemalloc does.
bool MallocAlignsDataBlocks() {
  std::array<void*, 16> trials;
  for (void*& trial : trials) trial = std::malloc(4096);
  const bool aligned = std::none_of(trials.begin(), trials.end(), OffsetInLine);
  for (void* trial : trials) std::free(trial);
  return aligned;
}

// The block cache allocates its data blocks here too, so alignment must waste
// little memory, and the best method depends on the malloc(). Under jemalloc we
// call posix_memalign(), because padding would push many blocks into a size
// class that is 25% larger. Under glibc we pad, because posix_memalign()
// fragments its heap by as much.
class AlignedAllocator final : public rocksdb::MemoryAllocator {
 public:
  const char* Name() const override { return "bloomline.aligned"; }

  void* Allocate(size_t size) override {
    void* start = nullptr;
    if (!pads_) {
      if (posix_memalign(&start, kCacheLineBytes, size) != 0) {
        throw std::bad_alloc();
      }
      return start;
    }
    start = std::malloc(size + kCacheLineBytes);
    if (start == nullptr) throw std::bad_alloc();
    const size_t padding = kCacheLineBytes - OffsetInLine(start);
    uint8_t* const block = static_cast<uint8_t*>(start) + padding;
    block[-1] = static_cast<uint8_t>(padding);
    return block;
  }

  void Deallocate(void* block) override { std::free(StartOf(block)); }

  // What the block cache is charged.
  size_t UsableSize(void* block, size_t /*size*/) const override {
    return internal::AllocatedBytes(StartOf(block));
  }

 private:
  // The last byte of the padding holds its length.
  void* StartOf(void* block) const {
    auto* const bytes = static_cast<uint8_t*>(block);
    return pads_ ? bytes - bytes[-1] : bytes;
  }

  const bool pads_ = !MallocAlignsDataBlocks();
};

}  // namespace

std::shared_ptr<rocksdb::MemoryAllocator> NewAlignedAllocator() {
  return std::make_shared<AlignedAllocator>();
}

}  // namespace bloomline
