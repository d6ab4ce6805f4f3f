#include "engine/block_cache_space.h"

#include <algorithm>
#include <new>
#include <utility>

#include "bloomline/hash.h"
#include "engine/cache_shards.h"

namespace bloomline::internal {
namespace {

// True once in `kOdds` calls. A sample finds the same hot blocks with less
// work.
template <uint32_t kOdds>
bool IsSampled() {
  Prober* const prober = Prober::OfThisThread();
  return prober != nullptr && prober->Draw<kOdds>();
}

}  // namespace

BlockCacheSpace::BlockCacheSpace(const std::shared_ptr<rocksdb::Cache>& cache)
    : cache_(cache),
      has_secondary_(SecondaryCacheBytes(*cache) > 0),
      charge_(CacheCharge::ForFilters(cache)),
      indexes_(*cache),
      hot_data_(*cache) {}

BlockCacheSpace::~BlockCacheSpace() { delete recent_.load(); }

void BlockCacheSpace::SetPinLimits(uint64_t index_bytes,
                                   uint64_t all_bytes) noexcept {
  indexes_.SetLimit(index_bytes);
  uint64_t limit = all_bytes - std::min(all_bytes, indexes_.bytes());
  // Others may have pinned more since they were last measured.
  if (const uint64_t excess = limit > 0 ? Excess() : 0;
      excess > cache_->GetCapacity() / 64) {
    const uint64_t held = hot_data_.bytes();
    limit = std::min(limit, held - std::min(held, excess));
  }
  hot_data_.SetLimit(limit);
}

// Pins must not outlast the use of their blocks, as after a compaction. Where
// hits are few, a sample of them would be slow to replace those. So the first
// hit after a read always counts, and a few of the reads end the oldest pin.
void BlockCacheSpace::NoteDataUse(rocksdb::Cache::Handle* handle,
                                  bool is_inserted) noexcept {
  thread_local bool has_read = false;
  const bool follows_read = std::exchange(has_read, is_inserted);
  if (hot_data_.limit() == 0 || has_secondary_) return;
  if (is_inserted) {
    if (IsSampled<32>()) hot_data_.ReleaseOldest();
  } else if (follows_read || IsSampled<8>()) {
    hot_data_.Offer(handle);
  }
}

// A block may not outlast its first use in a shard that is full of our filters,
// so a read pins it too, and not only a hit.
void BlockCacheSpace::NoteIndexUse(rocksdb::Cache::Handle* handle, size_t bytes,
                                   bool is_inserted) noexcept {
  const size_t limit = indexes_.limit();
  if (bytes > limit || (has_secondary_ && !is_inserted)) return;
  if ((is_inserted && (bytes >= PinnedBlocks::kLargeBytes ||
                       indexes_.bytes() + bytes <= limit)) ||
      IsSampled<16>()) {
    indexes_.Offer(handle);
  }
}

// An LRU cache keeps a pool for blocks that were hit, and tries new blocks in
// the rest. What we pin comes out of that rest. If none is left, no new block
// stays long enough to be hit, and the cache keeps the same ones for ever. So a
// block that is read again soon goes straight into the pool, as if it had been
// hit.
BlockCacheSpace::Priority BlockCacheSpace::PriorityOf(const rocksdb::Slice& key,
                                                      Priority asked) noexcept {
  RecentBlocks* const recent = recent_.load(std::memory_order_acquire);
  return recent != nullptr && recent->Add(Hash(key.ToStringView()))
             ? Priority::HIGH
             : asked;
}

uint64_t BlockCacheSpace::OwnPins() const {
  return pinned_charge_ + indexes_.bytes() + hot_data_.bytes();
}

uint64_t BlockCacheSpace::PinnedByOthers() const {
  // Our own pins may change meanwhile, and must not count as another's.
  const size_t own_before = OwnPins();
  const size_t all = cache_->GetPinnedUsage();
  const size_t own = std::max(own_before, OwnPins());
  return all - std::min(all, own);
}

uint64_t BlockCacheSpace::Excess() const {
  const size_t capacity = cache_->GetCapacity();
  return std::max(cache_->GetUsage(), capacity) - capacity;
}

// Stock filters can be evicted, so pins of ours must not make a read fail.
void BlockCacheSpace::Reserve(uint64_t bytes) noexcept {
  const bool is_evictable = IsStrict();
  charge_.SetEvictable(is_evictable);
  bytes += indexes_.bookkeeping_bytes() + hot_data_.bookkeeping_bytes();
  // Whole indexes that are pinned can overfill a shard, while the others go on
  // filling theirs. So those must give up as much.
  if (const uint64_t large_bytes = indexes_.large_bytes(); large_bytes > 0) {
    bytes += std::min(Excess(), large_bytes);
  }
  charge_.Set(bytes);
  pinned_charge_ =
      is_evictable ? 0 : charge_.bytes() + OverheadOf(charge_.bytes());

  const size_t capacity = cache_->GetCapacity();
  if (recent_ != nullptr || OwnPins() < capacity / 32) return;
  // A cache does best if it tries new blocks in about an eighth of its room.
  constexpr size_t kBlockBytes = 4096;
  try {
    recent_ = new RecentBlocks(capacity / kBlockBytes / 8);
  } catch (const std::bad_alloc&) {
    // The next call tries again.
  }
}

uint64_t BlockCacheSpace::OverheadOf(uint64_t bytes) const {
  // The cache's handle with its key, and our record of it.
  constexpr size_t kBytesPerEntry = 128;
  return bytes / charge_.entry_bytes() * kBytesPerEntry;
}

}  // namespace bloomline::internal
