#include "engine/pinned_blocks.h"

#include <new>

namespace bloomline::internal {

void PinnedBlocks::SetLimit(size_t bytes) noexcept {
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
  bytes_ += cache_.GetUsage(handle);
  ReleaseExcess();
} catch (const std::bad_alloc&) {
  // The block stays evictable.
}

void PinnedBlocks::ReleaseExcess() noexcept {
  while (!handles_.empty() && (bytes_ > limit_ || limit_ == 0)) {
    rocksdb::Cache::Handle* const oldest = handles_.back();
    handles_.pop_back();
    places_.erase(oldest);
    bytes_ -= cache_.GetUsage(oldest);
    cache_.Release(oldest, /*erase_if_last_ref=*/false);
  }
}

}  // namespace bloomline::internal
