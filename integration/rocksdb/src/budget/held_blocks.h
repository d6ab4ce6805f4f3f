#ifndef BLOOMLINE_ROCKSDB_SRC_BUDGET_HELD_BLOCKS_H_
#define BLOOMLINE_ROCKSDB_SRC_BUDGET_HELD_BLOCKS_H_

#include <atomic>
#include <cassert>
#include <cstdint>
#include <memory>

#include "engine/intercepting_cache.h"

namespace bloomline::internal {

// Stands for a block's cache key. The blocks of one file share their keys'
// first half, so no two of them have the same id.
using BlockId = uint64_t;

inline BlockId IdOf(const rocksdb::Slice& cache_key) {
  uint64_t halves[2] = {};
  cache_key.ToStringView().copy(reinterpret_cast<char*>(halves),
                                sizeof(halves));
  return halves[0] * 0x9E3779B97F4A7C15 + halves[1];
}

// RocksDB pins a file's index and its filter by one switch, and never asks for
// a pinned block again. We must be asked for the filter, so we turn that switch
// off, and keep here whatever else RocksDB would have kept. Any number of
// threads may find and add blocks, without a lock.
class HeldBlocks {
 public:
  struct Block {
    BlockId id = 0;
    void* object = nullptr;
    union {
      rocksdb::Cache::DeleterFn deleter = nullptr;  // If we own it.
      rocksdb::Cache::Handle* pin;                  // If the cache does.
    };
    uint32_t owned_bytes = 0;  // 0 if the cache owns it.
    // A file can have thousands of partitions, so those are only pinned, and
    // RocksDB finds them in the cache.
    bool is_partition = false;
    std::atomic<Block*> next{nullptr};
  };

  ~HeldBlocks() { assert(first_ == nullptr); }

  // The parsed block, or null.
  void* Find(BlockId id) const {
    for (const Block* it = first_; it != nullptr && !it->is_partition;
         it = it->next) {
      if (it->id == id) return it->object;
    }
    return nullptr;
  }

  // False if another thread has added that block first. Partitions go after all
  // others, and may be added only while the table opens.
  bool Add(std::unique_ptr<Block> block) {
    for (std::atomic<Block*>* link = &first_;;) {
      Block* next = link->load();
      if (next != nullptr && !next->is_partition) {
        if (next->id == block->id) return false;
        link = &next->next;
        continue;
      }
      block->next = next;
      if (link->compare_exchange_strong(next, block.get())) {
        return block.release() != nullptr;
      }
    }
  }

  template <typename Visit>
  void ForEach(const Visit& visit) const {
    for (const Block* it = first_; it != nullptr; it = it->next) visit(*it);
  }

  // Call once RocksDB's reader is gone.
  void Clear(rocksdb::Cache* cache) noexcept {
    for (Block* it = first_.exchange(nullptr); it != nullptr;) {
      const std::unique_ptr<Block> block(it);
      it = block->next;
      if (block->owned_bytes == 0) {
        cache->Release(block->pin);
      } else {
        ParsedBlock{block->object, block->deleter}.Delete();
      }
    }
  }

 private:
  std::atomic<Block*> first_{nullptr};
};

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_BUDGET_HELD_BLOCKS_H_
