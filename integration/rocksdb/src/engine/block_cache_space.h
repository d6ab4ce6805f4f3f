#ifndef BLOOMLINE_ROCKSDB_SRC_ENGINE_BLOCK_CACHE_SPACE_H_
#define BLOOMLINE_ROCKSDB_SRC_ENGINE_BLOCK_CACHE_SPACE_H_

#include <algorithm>
#include <atomic>
#include <memory>
#include <utility>

#include "engine/cache_charge.h"
#include "engine/pinned_blocks.h"
#include "memory/arbiter.h"

namespace bloomline::internal {

// One of RocksDB's block caches, as its arbiter sees it.
class BlockCacheSpace final : public CacheSpace {
 public:
  explicit BlockCacheSpace(const std::shared_ptr<rocksdb::Cache>& cache)
      : cache_(cache),
        charge_(CacheCharge::ForFilters(cache)),
        indexes_(*cache) {}
  ~BlockCacheSpace() override { indexes_.SetLimit(0); }

  PinnedBlocks& indexes() { return indexes_; }

  uint64_t Capacity() const override { return cache_->GetCapacity(); }
  bool IsStrict() const override { return cache_->HasStrictCapacityLimit(); }

  uint64_t PinnedByOthers() const override {
    // Our own pins may change meanwhile, and must not count as another's.
    const size_t own_before = pinned_charge_ + indexes_.bytes();
    const size_t all = cache_->GetPinnedUsage();
    const size_t own = std::max(own_before, pinned_charge_ + indexes_.bytes());
    return all - std::min(all, own);
  }

  // Stock filters can be evicted, so pins of ours must not make a read fail.
  void Reserve(uint64_t bytes) noexcept override {
    const bool is_evictable = IsStrict();
    charge_.SetEvictable(is_evictable);
    charge_.Set(bytes);
    pinned_charge_ = is_evictable ? 0 : charge_.bytes();
  }
  uint64_t OverheadOf(uint64_t bytes) const override {
    // The cache's handle with its key, and our record of it.
    constexpr size_t kBytesPerEntry = 128;
    return bytes / charge_.entry_bytes() * kBytesPerEntry;
  }
  void RenewReservation() noexcept override { charge_.RenewSome(); }

  void PinIndexesUpTo(uint64_t bytes) noexcept override {
    if (bytes != indexes_.limit()) indexes_.SetLimit(bytes);
  }

 private:
  const std::shared_ptr<rocksdb::Cache> cache_;
  CacheCharge charge_;
  std::atomic<size_t> pinned_charge_{0};
  PinnedBlocks indexes_;
};

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_ENGINE_BLOCK_CACHE_SPACE_H_
