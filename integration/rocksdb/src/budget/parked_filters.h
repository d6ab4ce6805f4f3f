#ifndef BLOOMLINE_ROCKSDB_SRC_BUDGET_PARKED_FILTERS_H_
#define BLOOMLINE_ROCKSDB_SRC_BUDGET_PARKED_FILTERS_H_

// Under max_open_files, tables close and reopen all the time, and a stored
// filter is twice the size of a stock one. So a closing table leaves its
// thinned filters in the block cache, with their misses, for its next opening.

#include <memory>
#include <utility>
#include <vector>

#include "budget/held_blocks.h"
#include "memory/filter_pool.h"

namespace bloomline::internal {

struct ParkedFilters : BlankFilterBlock {
  // Throws std::bad_alloc.
  static void Park(std::unique_ptr<ParkedFilters> parked, rocksdb::Cache& cache,
                   const rocksdb::Slice& key) {
    size_t bytes = sizeof(ParkedFilters);
    for (const auto& entry : parked->filters) {
      bytes += sizeof(entry) + sizeof(ThinFilter) + entry.second.copy->size();
    }
    if (InsertIntoCache<rocksdb::CacheEntryRole::kFilterBlock, Delete>(
            cache, key, parked.get(), bytes)
            .ok()) {
      (void)parked.release();
    }
  }

  // Null if the cache has evicted them.
  static std::unique_ptr<ParkedFilters> Take(rocksdb::Cache& cache,
                                             const rocksdb::Slice& key) {
    const CacheHandle handle(cache.Lookup(key), {&cache});
    if (handle == nullptr) return nullptr;
    auto& parked = *static_cast<ParkedFilters*>(cache.Value(handle.get()));
    // Two threads can open one file at once.
    if (parked.is_taken.exchange(true)) return nullptr;
    cache.Erase(key);
    auto taken = std::make_unique<ParkedFilters>();
    taken->filters = std::move(parked.filters);
    taken->stored_bytes = parked.stored_bytes;
    taken->are_partitions = parked.are_partitions;
    return taken;
  }

  static void Delete(void* parked) {
    delete static_cast<ParkedFilters*>(parked);
  }

  std::vector<std::pair<BlockId, FilterPool::Removed>> filters;
  uint64_t stored_bytes = 0;  // Of all the file's filters.
  bool are_partitions = false;
  std::atomic<bool> is_taken{false};
};

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_BUDGET_PARKED_FILTERS_H_
