#include "budget/cache_link.h"

#include <algorithm>

namespace bloomline::internal {

TableCache& CacheLink::TakeTableCache(OpenTable& table) {
  const std::lock_guard<std::mutex> lock(mutex_);
  if (unused_table_caches_.empty()) {
    table_caches_.push_back(std::make_unique<TableCache>(cache()));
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
  const std::lock_guard<std::mutex> lock(mutex_);
  table_cache.table = nullptr;
  unused_table_caches_.push_back(&table_cache);
}

bool CacheLink::StartCharging() {
  const std::lock_guard<std::mutex> lock(mutex_);
  if (charging_users_ == 0) {
    charge_.reset(new CacheCharge(CacheCharge::ForFilters(cache_.lock())));
  }
  return ++charging_users_ == 1;
}

bool CacheLink::StopCharging() noexcept {
  const std::lock_guard<std::mutex> lock(mutex_);
  if (--charging_users_ == 0) charge_.reset();
  return charging_users_ == 0;
}

void CacheLink::UpdateCharge() noexcept {
  const std::lock_guard<std::mutex> lock(mutex_);
  if (charge_ == nullptr) return;
  charge_->Set(std::min<uint64_t>(filter_bytes_.load(), MostFilterBytes()));
}

// The charge cannot be evicted, so it must leave room for indexes and data. In
// a strict cache, a read fails if its shard has none, so that gets more.
uint64_t CacheLink::MostFilterBytes() const {
  return cache().GetCapacity() / 4 * (cache().HasStrictCapacityLimit() ? 2 : 3);
}

}  // namespace bloomline::internal
