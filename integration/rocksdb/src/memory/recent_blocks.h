#ifndef BLOOMLINE_ROCKSDB_SRC_MEMORY_RECENT_BLOCKS_H_
#define BLOOMLINE_ROCKSDB_SRC_MEMORY_RECENT_BLOCKS_H_

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace bloomline::internal {

// Remembers about the last `count` blocks that were read, in two bytes each.
// Any number of threads may use it. A wrong answer costs only a read.
class RecentBlocks {
 public:
  explicit RecentBlocks(size_t count) : tags_(count + 1) {}

  // True if the block was among them already.
  bool Add(uint64_t key_hash) noexcept {
    const auto tag = static_cast<uint16_t>(key_hash);
    return tags_[(key_hash >> 16) % tags_.size()].exchange(
               tag, std::memory_order_relaxed) == tag;
  }

 private:
  std::vector<std::atomic<uint16_t>> tags_;
};

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_MEMORY_RECENT_BLOCKS_H_
