#include "engine/pinned_blocks.h"

#include <new>

namespace bloomline::internal {

void PinnedBlocks::SetLimit(size_t bytes) noexcept {
  if (bytes == limit()) return;
  const MutexLock lock(mutex_);
  limit_ = bytes;
  ReleaseDownTo(limit_);
}

void PinnedBlocks::Offer(rocksdb::Cache::Handle* handle) noexcept try {
  if (!mutex_.TryLock()) return;
  const MutexLock lock(mutex_, std::adopt_lock);
  if (const auto found = places_.find(handle); found != places_.end()) {
    handles_.splice(handles_.begin(), handles_, found->second);
    return;
  }
  Handles added = {handle};
  places_.emplace(handle, added.begin());
  if (!cache_.Ref(handle)) {
    places_.erase(handle);
    return;
  }
  handles_.splice(handles_.begin(), added);
  const size_t bytes = cache_.GetUsage(handle);
  bytes_ += bytes;
  if (bytes >= kLargeBytes) large_bytes_ += bytes;
  ReleaseDownTo(limit_);
} catch (const std::bad_alloc&) {
  // The block stays evictable.
}

void PinnedBlocks::ReleaseOldest() noexcept {
  if (!mutex_.TryLock()) return;
  const MutexLock lock(mutex_, std::adopt_lock);
  if (bytes_ > 0) ReleaseDownTo(bytes_ - 1);
}

void PinnedBlocks::ReleaseDownTo(size_t kept_bytes) noexcept {
  while (!handles_.empty() && (bytes_ > kept_bytes || kept_bytes == 0)) {
    rocksdb::Cache::Handle* const oldest = handles_.back();
    handles_.pop_back();
    places_.erase(oldest);
    const size_t bytes = cache_.GetUsage(oldest);
    bytes_ -= bytes;
    if (bytes >= kLargeBytes) large_bytes_ -= bytes;
    cache_.Release(oldest, /*erase_if_last_ref=*/false);
  }
  count_ = handles_.size();
}

}  // namespace bloomline::internal
