#ifndef BLOOMLINE_ROCKSDB_SRC_MEMORY_BLOCK_TRAFFIC_H_
#define BLOOMLINE_ROCKSDB_SRC_MEMORY_BLOCK_TRAFFIC_H_

// Estimates how many reads the index and data blocks would take in a cache of
// any size.
//
// An LRU cache holds a block if the other blocks that were used since its last
// use fit in the cache too. Their total size is the block's "reuse distance".
// So a histogram of reuse distances gives the misses at every size at once. For
// the uses A B C B A of 4 KiB blocks, B comes back at 8 KiB and A at 12: a
// cache of 8 KiB has four misses, and one of 12 KiB has three.
//
// To keep that small, only a sample of the blocks is followed, chosen by the
// hash of their keys (Waldspurger and others, "SHARDS", FAST 2015).

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "memory/mutex.h"

namespace bloomline::internal {

// What the recent uses of blocks would have cost. Older uses count for less.
struct BlockDemand {
  static constexpr size_t kSteps = 128;

  // With a cache of `bytes`: the reads, and what it should give to indexes.
  double ReadsAt(double bytes) const;
  double IndexBytesAt(double bytes) const;

  double lookups = 0;
  double data_blocks = 0;  // Used, whether they were in the cache or not.
  double bytes_per_step = 1;
  std::array<double, kSteps + 1> reads = {};
  std::array<uint8_t, kSteps + 1> index_steps = {};
};

// Every call is thread-safe.
// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding)
class BlockTraffic {
 public:
  enum Kind { kIndex, kData };

  // Notes one use of a block, without waiting for any other thread. True if
  // TakeDemand() has news.
  bool Note(Kind kind, uint64_t key_hash, size_t bytes) noexcept;

  // Starts the sampling, which covers caches up to this size.
  void SetCapacity(uint64_t bytes);

  bool has_news() const;

  // Since the start, roughly.
  uint64_t data_blocks() const { return data_blocks_.load(); }

  // Empty if little has happened since the last result, unless `is_urgent`.
  // `lookups` counts those of the filters since the start.
  std::optional<BlockDemand> TakeDemand(uint64_t lookups,
                                        bool is_urgent = false);

 private:
  struct Block {
    uint32_t tag;
    float units;  // The memory of all the blocks that it stands for.
  };

  // Indexes have priority in a cache, so each kind is followed on its own.
  // Both vectors are empty until SetCapacity().
  struct Stack {
    void Use(Block block, float reads) noexcept;
    std::array<double, BlockDemand::kSteps + 1> ReadsBySize() const;

    std::vector<Block> blocks;  // The latest first.
    // By reuse distance. The last has first uses, and all greater distances.
    std::vector<float> reuses;
  };

  // One block is followed for each so many bytes. 0 until SetCapacity().
  std::atomic<uint64_t> unit_bytes_{0};

  // Apart from the above, which every use reads.
  alignas(64) std::atomic<uint64_t> data_blocks_{0};

  Mutex mutex_;
  std::atomic<uint32_t> new_samples_{0};
  std::array<Stack, 2> stacks_ BLOOMLINE_GUARDED_BY(mutex_);
  uint64_t counted_lookups_ BLOOMLINE_GUARDED_BY(mutex_) = 0;
  uint64_t counted_data_blocks_ BLOOMLINE_GUARDED_BY(mutex_) = 0;
  double recent_lookups_ BLOOMLINE_GUARDED_BY(mutex_) = 0;
  double recent_data_blocks_ BLOOMLINE_GUARDED_BY(mutex_) = 0;
};

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_MEMORY_BLOCK_TRAFFIC_H_
