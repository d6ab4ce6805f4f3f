#include "engine/pinned_blocks.h"

#include <new>

namespace bloomline::internal {

PinnedBlocks::~PinnedBlocks() {
  const MutexLock lock(mutex_);
  while (!handles_.empty()) ReleaseLast();
}

void PinnedBlocks::SetLimit(size_t bytes) noexcept {
  if (bytes == limit() && bytes_ <= bytes) return;
  const MutexLock lock(mutex_);
  limit_ = bytes;
  ReleaseExcess();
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
  ++count_;
  bytes_ += bytes;
  if (bytes >= kLargeBytes) large_bytes_ += bytes;
  ReleaseExcess();
} catch (const std::bad_alloc&) {
  // The block stays evictable.
}

void PinnedBlocks::ReleaseOldest() noexcept {
  if (!mutex_.TryLock()) return;
  const MutexLock lock(mutex_, std::adopt_lock);
  if (!handles_.empty()) ReleaseLast();
}

void PinnedBlocks::ReleaseExcess() noexcept {
  constexpr int kMostPerCall = 256;
  for (int i = 0; i < kMostPerCall && bytes_ > limit_; ++i) ReleaseLast();
}

void PinnedBlocks::ReleaseLast() noexcept {
  rocksdb::Cache::Handle* const oldest = handles_.back();
  handles_.pop_back();
  places_.erase(oldest);
  --count_;
  const size_t bytes = cache_.GetUsage(oldest);
  bytes_ -= bytes;
  if (bytes >= kLargeBytes) large_bytes_ -= bytes;
  cache_.Release(oldest, /*erase_if_last_ref=*/false);
}

}  // namespace bloomline::internal
