#include "engine/cache_charge.h"

#include <algorithm>
#include <cstdint>
#include <new>
#include <utility>

#include "engine/cache_shards.h"

namespace bloomline::internal {

CacheCharge::CacheCharge(std::shared_ptr<rocksdb::Cache> cache, Insert insert,
                         size_t entry_bytes)
    : cache_(std::move(cache)), insert_(insert), entry_bytes_(entry_bytes) {}

CacheCharge CacheCharge::ForConstruction(
    const rocksdb::BlockBasedTableOptions& options) {
  constexpr auto kRole = rocksdb::CacheEntryRole::kFilterConstruction;
  using Decision = rocksdb::CacheEntryRoleOptions::Decision;
  const rocksdb::CacheUsageOptions& usage = options.cache_usage_options;
  const auto role = usage.options_overrides.find(kRole);
  const bool overridden = role != usage.options_overrides.end() &&
                          role->second.charged != Decision::kFallback;
  const bool is_charged =
      (overridden ? role->second : usage.options).charged == Decision::kEnabled;
  // RocksDB charges its own builders in the same steps.
  return {is_charged ? options.block_cache : nullptr,
          InsertIntoCache<kRole, char>, size_t{256} << 10};
}

CacheCharge CacheCharge::ForFilters(std::shared_ptr<rocksdb::Cache> cache) {
  // Filters can take most of the cache. The entries fall into its shards at
  // random, and only many small ones leave room for data in every shard. But
  // each takes a hundred bytes of its own.
  const size_t entry_bytes = std::clamp<size_t>(
      ShardBytes(*cache) / 256, size_t{4} << 10, size_t{256} << 10);
  return {std::move(cache),
          InsertIntoCache<rocksdb::CacheEntryRole::kFilterBlock, char>,
          entry_bytes};
}

void CacheCharge::Set(size_t bytes) noexcept {
  if (cache_ == nullptr) return;
  const size_t wanted = (bytes + entry_bytes_ - 1) / entry_bytes_;
  while (entries_.size() > wanted) {
    cache_->Release(entries_.back(), /*erase_if_last_ref=*/true);
    entries_.pop_back();
  }
  while (entries_.size() < wanted && PinEntry()) {
  }
}

bool CacheCharge::PinEntry() noexcept {
  // RocksDB's own placeholder entries have keys of this form, from the same
  // counter, and no block's key starts with a zero word. So this key cannot
  // collide with either.
  const uint64_t words[2] = {0, cache_->NewId() + 1};
  const rocksdb::Slice key(reinterpret_cast<const char*>(words), sizeof(words));
  rocksdb::Cache::Handle* handle = nullptr;
  try {
    if (!insert_(*cache_, key, nullptr, entry_bytes_, &handle).ok())
      return false;
    entries_.push_back(handle);
    return true;
  } catch (const std::bad_alloc&) {
    if (handle != nullptr) cache_->Release(handle, /*erase_if_last_ref=*/true);
    return false;
  }
}

}  // namespace bloomline::internal
