#include <cstddef>
#include <cstdint>
#include <memory>

#include "bloomline/rocksdb.h"

namespace bloomline {
namespace {

// Pads an ordinary allocation, and keeps the padding's length in its last byte.
// Data blocks come from here too, and memalign() would take each of them off
// malloc's fast paths.
class AlignedAllocator final : public rocksdb::MemoryAllocator {
 public:
  const char* Name() const override { return "bloomline.aligned"; }

  void* Allocate(size_t size) override {
    auto* start = new uint8_t[size + kLineBytes];
    const size_t padding =
        kLineBytes - reinterpret_cast<uintptr_t>(start) % kLineBytes;
    start[padding - 1] = static_cast<uint8_t>(padding);
    return start + padding;
  }

  void Deallocate(void* block) override {
    auto* aligned = static_cast<uint8_t*>(block);
    delete[](aligned - aligned[-1]);
  }

  // What the block cache is charged.
  size_t UsableSize(void* /*block*/, size_t size) const override {
    return size + kLineBytes;
  }

 private:
  static constexpr size_t kLineBytes = 64;
};

}  // namespace

std::shared_ptr<rocksdb::MemoryAllocator> NewAlignedAllocator() {
  return std::make_shared<AlignedAllocator>();
}

}  // namespace bloomline
