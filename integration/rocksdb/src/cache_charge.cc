#include "cache_charge.h"

#include <cstdint>
#include <new>

namespace bloomline::internal {
namespace {

// Many small entries spread evenly over the cache's shards.
constexpr size_t kEntryBytes = size_t{256} << 10;

constexpr auto kRole = rocksdb::CacheEntryRole::kFilterConstruction;

bool ChargesConstruction(const rocksdb::CacheUsageOptions& usage) {
  using Decision = rocksdb::CacheEntryRoleOptions::Decision;
  const auto role = usage.options_overrides.find(kRole);
  const bool overridden = role != usage.options_overrides.end() &&
                          role->second.charged != Decision::kFallback;
  return (overridden ? role->second : usage.options).charged ==
         Decision::kEnabled;
}

rocksdb::Status InsertEmptyEntry(rocksdb::Cache& cache,
                                 rocksdb::Cache::Handle** handle) {
  // RocksDB's own placeholder entries have keys of this form, from the same
  // counter, and no block's key starts with a zero word. So this key cannot
  // collide with either.
  const uint64_t words[2] = {0, cache.NewId() + 1};
  const rocksdb::Slice key(reinterpret_cast<const char*>(words), sizeof(words));
#if BLOOMLINE_ROCKSDB_SINCE(8, 0)
  static const rocksdb::Cache::CacheItemHelper helper(kRole);
  return cache.Insert(key, nullptr, &helper, kEntryBytes, handle);
#else
  return cache.Insert(
      key, nullptr, kEntryBytes, [](const rocksdb::Slice&, void*) {}, handle);
#endif
}

}  // namespace

CacheCharge::CacheCharge(const rocksdb::BlockBasedTableOptions& options)
    : cache_(ChargesConstruction(options.cache_usage_options)
                 ? options.block_cache
                 : nullptr) {}

void CacheCharge::Set(size_t bytes) noexcept {
  if (cache_ == nullptr) return;
  const size_t wanted = (bytes + kEntryBytes - 1) / kEntryBytes;
  while (entries_.size() > wanted) {
    cache_->Release(entries_.back(), /*erase_if_last_ref=*/true);
    entries_.pop_back();
  }
  while (entries_.size() < wanted && PinEntry()) {
  }
}

bool CacheCharge::PinEntry() noexcept {
  rocksdb::Cache::Handle* handle = nullptr;
  try {
    if (!InsertEmptyEntry(*cache_, &handle).ok()) return false;
    entries_.push_back(handle);
    return true;
  } catch (const std::bad_alloc&) {
    if (handle != nullptr) cache_->Release(handle, /*erase_if_last_ref=*/true);
    return false;
  }
}

}  // namespace bloomline::internal
