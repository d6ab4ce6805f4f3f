#ifndef BLOOMLINE_ROCKSDB_SRC_ENGINE_BLOCK_CACHE_SPACE_H_
#define BLOOMLINE_ROCKSDB_SRC_ENGINE_BLOCK_CACHE_SPACE_H_

#include <atomic>
#include <memory>

#include "engine/cache_charge.h"
#include "engine/pinned_blocks.h"
#include "memory/arbiter.h"
#include "memory/recent_blocks.h"

namespace bloomline::internal {

// One of RocksDB's block caches, as its arbiter sees it.
class BlockCacheSpace final : public CacheSpace {
 public:
  using Priority = rocksdb::Cache::Priority;

  explicit BlockCacheSpace(const std::shared_ptr<rocksdb::Cache>& cache);
  ~BlockCacheSpace() override;

  // These may pin the block. Thread-safe.
  void NoteDataUse(rocksdb::Cache::Handle* handle, bool is_inserted) noexcept;
  void NoteIndexUse(rocksdb::Cache::Handle* handle, size_t bytes,
                    bool is_inserted) noexcept;

  // For a data block that has just been read. Thread-safe.
  Priority PriorityOf(const rocksdb::Slice& key, Priority asked) noexcept;

  uint64_t Capacity() const override { return cache_->GetCapacity(); }
  bool IsStrict() const override { return cache_->HasStrictCapacityLimit(); }

  uint64_t PinnedByOthers() const override;
  void Reserve(uint64_t bytes) noexcept override;
  uint64_t OverheadOf(uint64_t bytes) const override;
  void RenewReservation() noexcept override { charge_.RenewSome(); }

  void SetPinLimits(uint64_t index_bytes, uint64_t all_bytes) noexcept override;

 private:
  uint64_t OwnPins() const;
  uint64_t Excess() const;  // Of the usage over the capacity.

  const std::shared_ptr<rocksdb::Cache> cache_;
  // A hit in a secondary cache can give a copy of the block that no later
  // lookup finds, so a pin on it would only waste memory.
  const bool has_secondary_;
  CacheCharge charge_;
  std::atomic<size_t> pinned_charge_{0};
  PinnedBlocks indexes_;
  PinnedBlocks hot_data_;
  std::atomic<RecentBlocks*> recent_{nullptr};  // Owned.
};

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_ENGINE_BLOCK_CACHE_SPACE_H_
