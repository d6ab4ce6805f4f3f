#ifndef BLOOMLINE_ROCKSDB_SRC_MEMORY_CACHE_POOLS_H_
#define BLOOMLINE_ROCKSDB_SRC_MEMORY_CACHE_POOLS_H_

#include <atomic>
#include <cstdint>
#include <optional>

#include "memory/block_traffic.h"
#include "memory/filter_pool.h"

namespace bloomline::internal {

// The filters of an automatic budget whose tables use one block cache. Every
// call is thread-safe.
class CachePools {
 public:
  CachePools(const Allowance& allowance, FilterPool::Owner& owner);

  // Those that count against the cache, and those that lie beside it.
  FilterPool& charged() { return charged_; }
  FilterPool& resident() { return resident_; }

  void NoteUse(BlockTraffic::Kind kind, uint64_t key_hash,
               size_t bytes) noexcept {
    if (traffic_.Note(kind, key_hash, bytes)) charged_.RequestRebalance();
  }

  // `room` is the part of the capacity that nobody else has pinned, and filters
  // may take `most` of that.
  void Fit(uint64_t capacity, uint64_t room, uint64_t most);

  // Sets the pools' limits by what has happened since the last call. If there
  // was news, returns what the indexes should have of the room that is left.
  // Takes linear time then. Throws std::bad_alloc.
  std::optional<uint64_t> Adapt();

 private:
  FilterPool charged_;
  FilterPool resident_;
  BlockTraffic traffic_;
  std::atomic<uint64_t> room_{0};
  std::atomic<uint64_t> most_{0};
};

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_MEMORY_CACHE_POOLS_H_
