#include "budget/cache_link.h"

#include <algorithm>
#include <cmath>

namespace bloomline::internal {

TableCache& CacheLink::TakeTableCache(OpenTable& table) {
  const std::lock_guard lock(mutex_);
  if (unused_table_caches_.empty()) {
    table_caches_.push_back(std::make_unique<TableCache>(target_, *this));
    // So that Return() never has to allocate.
    unused_table_caches_.reserve(table_caches_.capacity());
    unused_table_caches_.push_back(table_caches_.back().get());
  }
  TableCache& taken = *unused_table_caches_.back();
  unused_table_caches_.pop_back();
  taken.table = &table;
  return taken;
}

void CacheLink::Return(TableCache& table_cache) noexcept {
  const std::lock_guard lock(mutex_);
  table_cache.table = nullptr;
  unused_table_caches_.push_back(&table_cache);
}

bool CacheLink::StartCharging() {
  const std::lock_guard lock(mutex_);
  if (charging_users_ == 0) {
    charge_.reset(new CacheCharge(CacheCharge::ForFilters(cache_.lock())));
  }
  return ++charging_users_ == 1;
}

bool CacheLink::StopCharging() noexcept {
  const std::lock_guard lock(mutex_);
  if (--charging_users_ > 0) return false;
  indexes_.SetLimit(0);
  charge_.reset();
  return true;
}

void CacheLink::UpdateCharge() noexcept {
  const std::lock_guard lock(mutex_);
  if (charge_ == nullptr) return;
  charge_->Set(std::min<uint64_t>(filter_bytes_.load(), most_filter_bytes_));
}

std::optional<size_t> CacheLink::OwnPinnedBytes() {
  const std::lock_guard lock(mutex_);
  if (charge_ == nullptr) return std::nullopt;
  return charge_->bytes() + indexes_.bytes();
}

// Memtables grow and are flushed, and a filter that gave way each time would be
// read again each time. So this keeps a recent peak.
void CacheLink::MeasurePins() {
  constexpr std::chrono::seconds kHalfLife(30);
  // HyperClockCache visits all its entries to answer.
  constexpr int kRestPerCall = 100;
  const std::shared_ptr<rocksdb::Cache> cache = cache_.lock();
  const std::lock_guard lock(measuring_mutex_);
  const Clock::time_point now = Clock::now();
  if (cache == nullptr || now < next_measurement_) return;
  const std::optional<size_t> own_before = OwnPinnedBytes();
  if (!own_before) return;
  const size_t all = cache->GetPinnedUsage();
  next_measurement_ = now + kRestPerCall * (Clock::now() - now);
  // Our own pins may have changed meanwhile, and must not count as another's.
  const size_t own = std::max(*own_before, OwnPinnedBytes().value_or(0));
  const double half_lives =
      std::chrono::duration<double>(now - std::exchange(measured_at_, now)) /
      kHalfLife;
  const auto faded_peak = static_cast<uint64_t>(
      static_cast<double>(pinned_by_others_.load()) * std::exp2(-half_lives));
  pinned_by_others_ = std::max<uint64_t>(all - std::min(all, own), faded_peak);
}

uint64_t CacheLink::Follow() {
  const std::lock_guard lock(mutex_);
  if (charge_ == nullptr) return 0;
  const uint64_t capacity = target_.GetCapacity();
  // Others can pin more than the capacity, and to drop all filters then would
  // only add reads.
  const uint64_t room =
      capacity - std::min(pinned_by_others_.load(), capacity - capacity / 16);
  // The charge cannot be evicted, so it must leave some room for indexes and
  // data. In a strict cache, a read fails if its shard has none. An automatic
  // budget knows what those blocks are worth, and needs the least guard.
  const uint64_t parts_left = target_.HasStrictCapacityLimit() ? 2
                              : pools_ != nullptr              ? 32
                                                               : 4;
  most_filter_bytes_ = room - room / parts_left;
  if (pools_ != nullptr) pools_->Fit(capacity, room, most_filter_bytes_);
  const uint64_t filter_bytes =
      std::min<uint64_t>(filter_bytes_.load(), most_filter_bytes_);
  indexes_.SetLimit(
      std::min(indexes_.limit(), most_filter_bytes_ - filter_bytes));
  charge_->Set(filter_bytes);
  return most_filter_bytes_;
}

// An LRU cache keeps a pool for blocks that were hit, and tries new blocks in
// the rest. What we pin comes out of that rest. If none is left, no new block
// stays long enough to be hit, and the cache keeps the same ones for ever. So
// once for each pass through the cache, a brief charge evicts its oldest
// blocks.
void CacheLink::Sweep() {
  const std::shared_ptr<rocksdb::Cache> cache = cache_.lock();
  if (cache == nullptr) return;
  const size_t capacity = cache->GetCapacity();
  const size_t pinned = filter_bytes_.load() + indexes_.bytes();
  if (pinned < capacity / 32 || inserted_bytes_.load() < capacity) return;
  inserted_bytes_ = 0;
  CacheCharge::ForFilters(cache).Set(capacity / 32);
}

// RocksDB gives indexes priority in only a part of its cache, by default half.
// Where they need much of the room, data blocks that save fewer reads would
// evict them, so they are pinned.
void CacheLink::Adapt() {
  if (pools_ == nullptr) return;
  const std::optional<uint64_t> index_bytes = pools_->Adapt();
  const std::lock_guard lock(mutex_);
  if (!index_bytes || charge_ == nullptr) return;
  const bool is_tight = *index_bytes > most_filter_bytes_ / 8 &&
                        !target_.HasStrictCapacityLimit();
  indexes_.SetLimit(is_tight ? *index_bytes : 0);
}

void CacheLink::NoteIndexHit(rocksdb::Cache::Handle* handle,
                             size_t bytes) noexcept {
  // A whole file's index could take more than its shard of the cache has.
  constexpr size_t kLargestToPin = 64 << 10;
  if (indexes_.limit() == 0 || bytes > kLargestToPin) return;
  // A sample of the hits finds the same blocks, with less work.
  Prober* const prober = Prober::OfThisThread();
  if (prober != nullptr && prober->Draw<8>()) indexes_.Offer(handle);
}

}  // namespace bloomline::internal
