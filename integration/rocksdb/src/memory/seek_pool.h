#ifndef BLOOMLINE_ROCKSDB_SRC_MEMORY_SEEK_POOL_H_
#define BLOOMLINE_ROCKSDB_SRC_MEMORY_SEEK_POOL_H_

// Decides which key ranges of which files get a seek filter, and how precise.
// It knows nothing of RocksDB.
//
// A seek in a file is "wasted" if it reads a block, and the scan ends without a
// row from there. A filter "saves" such a seek. The arbiter says what a seek
// costs, and what a byte is worth to the cache's other blocks. A range gets
// each byte that saves more than that.
//
// Take 4,000 keys whose seeks waste a read for every 100 blocks that the store
// uses, where a byte of cache saves one read in ten million blocks. A filter of
// 5 KB costs 0.0005 reads per block and saves nearly 0.01, so it is built. Each
// further bit per key costs 0.00005, and on hashes halves what is still wasted.
//
// A filter is built by reading its range. That may take only a small share of
// the store's reads, so that it is never much worse off than without filters.

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <random>
#include <string_view>

#include "bloomline/seek.h"
#include "memory/indexed_set.h"
#include "memory/prober.h"

namespace bloomline::internal {

// Some consecutive keys of one file. Any number of threads may use it, without
// a lock, while the pool changes its filter.
class SeekRange {
 public:
  ~SeekRange() { assert(index_in_set_ == kNotInSet); }

  // True if every key at or after `target` is at or after the bound, and that
  // is above `target`.
  bool FindBound(std::string_view target, char* bound, size_t capacity,
                 size_t* size, Prober& prober) const noexcept {
    prober.Begin();
    const SeekFilter* const filter = filter_.load();
    const bool is_above = filter != nullptr &&
                          filter->LowerBound(target, bound, capacity, size) ==
                              SeekFilter::Bound::kAbove;
    prober.End();
    return is_above;
  }

  bool wants_build() const {
    return wanted_precision_.load(std::memory_order_relaxed) >= 0;
  }

  void CountSaved(Prober& prober) noexcept { prober.AddTo(new_saved_, 1); }
  void CountWasted(Prober& prober) noexcept { prober.AddTo(new_wasted_, 1); }

 private:
  friend class SeekPool;
  friend class IndexedSet<SeekRange>;

  std::atomic<const SeekFilter*> filter_{nullptr};
  std::atomic<uint32_t> new_saved_{0};  // Both since the pool's last visit.
  std::atomic<uint32_t> new_wasted_{0};
  std::atomic<int16_t> wanted_precision_{-1};

  // The pool's mutex guards the rest.
  uint8_t builds_ = 0;
  uint32_t index_in_set_ = kNotInSet;
  uint32_t visited_at_ = 0;  // In block uses, modulo 2^32.
  float keys_ = 0;
  float blocks_ = 0;
  float wasted_since_build_ = 0;
  // These three fade together.
  float saved_ = 0;
  float wasted_ = 0;
  float block_uses_ = 0;
};

// Every call is thread-safe.
// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding)
class SeekPool {
 public:
  struct Prices {
    double reads_per_seek = 0.5;  // In one file.
    double reads_per_byte = 0;    // For each block that the store uses.
    uint64_t most_bytes = 0;
  };

  struct Totals {
    uint64_t bytes = 0;
    uint64_t recent_seeks = 0;
    // These are per recent seek of an iterator.
    double saved = 0;
    double wasted = 0;
    double wasted_in_twice = 0;  // With twice the bytes.
  };

  struct RangeSize {
    double keys = 0;
    double blocks = 0;
    size_t bookkeeping_bytes = 0;
  };

  ~SeekPool() { assert(bytes_ == 0); }

  // A part of `whole` starts with its share of that one's waste. Throws
  // std::bad_alloc.
  void Add(SeekRange& range, const RangeSize& size,
           const SeekRange* whole = nullptr, double share = 0);
  // Nobody may be using `range`. Does nothing if it was never added.
  void Remove(SeekRange& range, size_t bookkeeping_bytes) noexcept;

  // The precision at which the caller is to build the range's filter now, if
  // any. It must then call EndBuild().
  std::optional<int> StartBuild(SeekRange& range) noexcept;
  // `filter` is null if none came of it. The build took `reads`.
  void EndBuild(SeekRange& range, std::unique_ptr<SeekFilter> filter,
                size_t keys, double reads) noexcept;

  // Call after each seek in a file, once it is counted in `prober`. True if
  // Step() should be called.
  bool CountSeek(Prober& prober) noexcept {
    constexpr uint32_t kSeeksPerReport = 64;
    return ++prober.seek_counts.in_files >= kSeeksPerReport &&
           AddCounts(prober);
  }

  // Visits a few ranges, unless another thread is using the pool. `block_uses`
  // counts the store's since the start.
  void Step(const Prices& prices, uint64_t block_uses) noexcept;

  uint64_t bytes() const { return bytes_.load(std::memory_order_relaxed); }
  Totals totals() const;  // Throws std::bad_alloc.

  // From now on, every visit builds, thins or drops a filter at random.
  void TEST_ResizeAtRandom() { is_random_ = true; }

 private:
  bool AddCounts(Prober& prober) noexcept;
  void Learn(SeekRange& range) BLOOMLINE_REQUIRES(mutex_);
  size_t Visit(SeekRange& range) BLOOMLINE_REQUIRES(mutex_);
  static double HalvingsPerBit(const SeekRange& range);
  double BytesPerBit(const SeekRange& range) const BLOOMLINE_REQUIRES(mutex_);
  double ShareSavedInTwice() const BLOOMLINE_REQUIRES(mutex_);
  int RightPrecision(const SeekRange& range) BLOOMLINE_REQUIRES(mutex_);
  void Replace(SeekRange& range, std::unique_ptr<SeekFilter> filter)
      BLOOMLINE_REQUIRES(mutex_);

  std::atomic<uint64_t> bytes_{0};
  std::atomic<bool> is_random_{false};
  // The reads that builds may still take.
  std::atomic<float> credit_{0};

  alignas(64) mutable Mutex mutex_;
  IndexedSet<SeekRange> ranges_ BLOOMLINE_GUARDED_BY(mutex_);
  size_t next_visit_ BLOOMLINE_GUARDED_BY(mutex_) = 0;
  Prices prices_ BLOOMLINE_GUARDED_BY(mutex_);
  uint64_t block_uses_ BLOOMLINE_GUARDED_BY(mutex_) = 0;
  // Multiplies the price of a byte, to keep the filters within their limit.
  double scarcity_ BLOOMLINE_GUARDED_BY(mutex_) = 1;
  // Keys with a long prefix in common share an entry of their filter.
  double entries_per_key_ BLOOMLINE_GUARDED_BY(mutex_) = 0.5;
  std::minstd_rand random_ BLOOMLINE_GUARDED_BY(mutex_);

  // These fade together.
  double seeks_ BLOOMLINE_GUARDED_BY(mutex_) = 0;
  double saved_ BLOOMLINE_GUARDED_BY(mutex_) = 0;
  double wasted_ BLOOMLINE_GUARDED_BY(mutex_) = 0;
  uint32_t seeks_since_step_ BLOOMLINE_GUARDED_BY(mutex_) = 0;
};

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_MEMORY_SEEK_POOL_H_
