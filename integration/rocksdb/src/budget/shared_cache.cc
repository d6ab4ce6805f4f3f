#include "budget/shared_cache.h"

#include <atomic>
#include <map>
#include <utility>

#include "bloomline/hash.h"
#include "budget/cache_user.h"
#include "engine/cache_shards.h"

namespace bloomline::internal {
namespace {

// A value that the user has pinned is released through this object, perhaps
// after its database has closed. So it lasts as long as the user's cache.
class FrontCache final : public InterceptingCache {
 public:
  using InterceptingCache::InterceptingCache;

  // Valid while any table is open, and only tables look up or insert.
  std::atomic<SharedCache*> shared{nullptr};

 private:
  Handle* Find(const Request& request) override {
    CacheUser* const user = CacheUser::OfThisThread();
    return user != nullptr ? user->Find(request) : request.Forward();
  }

  Handle* Take(const Offer& offer) override {
    CacheUser* const user = CacheUser::OfThisThread();
    return user != nullptr ? user->Take(offer) : nullptr;
  }

  Priority PriorityOf(const rocksdb::Slice& key,
                      Priority asked) noexcept override {
    return shared.load()->PriorityOf(key, asked);
  }

  void OnDataLookup() noexcept override {
    if (CacheUser* const user = CacheUser::OfThisThread()) {
      ++user->missed_data_blocks;  // Until OnUse() tells of a hit.
      user->OnDataLookup();
    }
  }

  void OnUse(Role role, const rocksdb::Slice& key, Handle* handle,
             bool is_inserted) noexcept override {
    if (CacheUser* const user = CacheUser::OfThisThread()) {
      ++user->blocks_held;
      if (role == Role::kDataBlock) {
        ++user->data_blocks_used;
        user->missed_data_blocks -= is_inserted ? 0 : 1;
      } else {
        user->OnMetadataUse(role, key, handle, is_inserted);
      }
    }
    shared.load()->NoteUse(role, key, handle, is_inserted);
  }

  void OnRelease() noexcept override {
    if (CacheUser* const user = CacheUser::OfThisThread()) --user->blocks_held;
  }
};

struct CacheRegistry {
  struct Entry {
    std::weak_ptr<rocksdb::Cache> target;
    std::unique_ptr<FrontCache> front;
    std::weak_ptr<SharedCache> shared;
  };

  // Never destroyed, as RocksDB's threads may still run during exit().
  static CacheRegistry& Get() {
    static auto* const registry = new CacheRegistry;
    return *registry;
  }

  Mutex mutex;
  std::map<const rocksdb::Cache*, Entry> entries BLOOMLINE_GUARDED_BY(mutex);
};

}  // namespace

std::shared_ptr<SharedCache> SharedCache::Find(const rocksdb::Cache* cache) {
  CacheRegistry& registry = CacheRegistry::Get();
  const MutexLock lock(registry.mutex);
  const auto found = registry.entries.find(cache);
  return found != registry.entries.end() ? found->second.shared.lock()
                                         : nullptr;
}

std::shared_ptr<SharedCache> SharedCache::Of(
    const std::shared_ptr<rocksdb::Cache>& cache) {
  if (cache == nullptr) return std::make_shared<SharedCache>(nullptr, nullptr);
  CacheRegistry& registry = CacheRegistry::Get();
  const MutexLock lock(registry.mutex);
  auto& entries = registry.entries;
  for (auto it = entries.begin(); it != entries.end();) {
    it = it->second.target.expired() ? entries.erase(it) : std::next(it);
  }
  CacheRegistry::Entry& entry = entries[cache.get()];
  if (entry.front == nullptr) {
    entry.front = std::make_unique<FrontCache>(*cache);
    entry.target = cache;
  }
  std::shared_ptr<SharedCache> shared = entry.shared.lock();
  if (shared == nullptr) {
    // Not make_shared(), or the weak pointer would keep its memory.
    entry.shared = shared =
        std::unique_ptr<SharedCache>(new SharedCache(cache, entry.front.get()));
    entry.front->shared = shared.get();
  }
  return shared;
}

SharedCache::SharedCache(std::shared_ptr<rocksdb::Cache> cache,
                         rocksdb::Cache* front)
    : target_(std::move(cache)),
      front_(front),
      secondary_bytes_(target_ ? SecondaryCacheBytes(*target_) : 0),
      space_(target_ ? new BlockCacheSpace(target_) : nullptr),
      arbiter_(std::unique_ptr<CacheSpace>(space_)) {}

// A stock filter in the cache has an index's priority, and is counted as one.
void SharedCache::NoteUse(rocksdb::CacheEntryRole role,
                          const rocksdb::Slice& key,
                          rocksdb::Cache::Handle* handle,
                          bool is_inserted) noexcept {
  const bool is_data = role == rocksdb::CacheEntryRole::kDataBlock;
  if (!is_data && role != rocksdb::CacheEntryRole::kIndexBlock &&
      role != rocksdb::CacheEntryRole::kFilterBlock) {
    return;
  }
  const size_t bytes = target_->GetCharge(handle);
  arbiter_.NoteUse(is_data ? BlockTraffic::kData : BlockTraffic::kIndex,
                   Hash(key.ToStringView()), bytes);
  if (is_data) {
    space_->NoteDataUse(handle, is_inserted);
  } else {
    space_->NoteIndexUse(handle, bytes, is_inserted);
  }
}

}  // namespace bloomline::internal
