#include "engine/cache_charge.h"

#include <algorithm>
#include <cstdint>
#include <new>
#include <utility>

#include "engine/cache_shards.h"
#include "engine/table_options.h"

namespace bloomline::internal {
namespace {

void DeleteNothing(void* /*object*/) {}

}  // namespace

CacheCharge::CacheCharge(std::shared_ptr<rocksdb::Cache> cache, Insert insert,
                         size_t entry_bytes)
    : cache_(std::move(cache)), insert_(insert), entry_bytes_(entry_bytes) {}

CacheCharge CacheCharge::ForConstruction(
    const rocksdb::BlockBasedTableOptions& options) {
  constexpr auto kRole = rocksdb::CacheEntryRole::kFilterConstruction;
  // RocksDB charges its own builders in the same steps.
  return {IsCharged(options, kRole) ? options.block_cache : nullptr,
          InsertIntoCache<kRole, DeleteNothing>, size_t{256} << 10};
}

CacheCharge CacheCharge::ForFilters(std::shared_ptr<rocksdb::Cache> cache) {
  // Filters can take most of the cache. The entries fall into its shards at
  // random, and only many small ones leave room for data in every shard. But
  // each takes a hundred bytes of its own.
  const size_t entry_bytes = std::clamp<size_t>(
      ShardBytes(*cache) / 256, size_t{4} << 10, size_t{256} << 10);
  return {std::move(cache),
          InsertIntoCache<rocksdb::CacheEntryRole::kFilterBlock, DeleteNothing>,
          entry_bytes};
}

void CacheCharge::Set(size_t bytes) noexcept try {
  if (cache_ == nullptr) return;
  const size_t wanted = (bytes + entry_bytes_ - 1) / entry_bytes_;
  for (; entries_.size() > wanted; entries_.pop_back()) {
    if (const Entry& entry = entries_.back(); entry.handle != nullptr) {
      cache_->Release(entry.handle, /*erase_if_last_ref=*/true);
    } else {
      cache_->Erase(entry.key());
    }
  }
  if (wanted > entries_.capacity()) entries_.reserve(wanted + wanted / 2);
  while (entries_.size() < wanted) {
    // RocksDB's own placeholder entries have keys of this form, from the same
    // counter, and no block's key starts with a zero word. So this key cannot
    // collide with either.
    Entry entry = {{0, cache_->NewId() + 1}, nullptr};
    if (!InsertEntry(entry)) break;
    entries_.push_back(entry);
  }
} catch (const std::bad_alloc&) {
  // The next call tries again.
}

bool CacheCharge::InsertEntry(Entry& entry) {
  static constexpr BlankFilterBlock kBlank;
  return insert_(*cache_, entry.key(), const_cast<BlankFilterBlock*>(&kBlank),
                 entry_bytes_, is_evictable_ ? nullptr : &entry.handle)
      .ok();
}

void CacheCharge::SetEvictable(bool is_evictable) noexcept {
  if (std::exchange(is_evictable_, is_evictable) != is_evictable) Set(0);
}

void CacheCharge::RenewSome() noexcept try {
  constexpr size_t kEntriesPerCall = 256;
  if (!is_evictable_) return;
  for (size_t i = 0; i < std::min(kEntriesPerCall, entries_.size()); ++i) {
    Entry& entry = entries_[next_to_renew_++ % entries_.size()];
    // A hit makes it the last to be evicted.
    if (!CacheHandle(cache_->Lookup(entry.key()), {cache_.get()})) {
      InsertEntry(entry);
    }
  }
} catch (const std::bad_alloc&) {
  // As above.
}

}  // namespace bloomline::internal
