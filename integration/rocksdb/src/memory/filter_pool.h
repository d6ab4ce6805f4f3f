#ifndef BLOOMLINE_ROCKSDB_SRC_MEMORY_FILTER_POOL_H_
#define BLOOMLINE_ROCKSDB_SRC_MEMORY_FILTER_POOL_H_

// Keeps filters within a memory limit, each at the size that its misses earn.
// It knows nothing of RocksDB or of files, and has no thread.
//
// A filter is stored wide, and the pool holds a thinned copy. Shrinking a copy
// is cheap, but growing it means reading the stored block again. So:
//
// - A filter shrinks only when memory is needed. The one to give way has the
//   most bits per key for its misses per key: its "surplus" is the highest.
//   Evening out the surpluses is the rule of AllocateBudget().
// - A filter grows only once the reads that it has wasted for being too thin
//   exceed the cost of reading it again. That bounds the reload traffic by the
//   waste, however the workload swings.
//
// Both need each filter's misses, which a "pass" collects. Lookups make that
// pass among them, a few filters in each Step().

#include <atomic>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <random>
#include <set>
#include <string_view>
#include <utility>
#include <vector>

#include "memory/allowance.h"
#include "memory/filter_sizes.h"
#include "memory/mutex.h"
#include "memory/pooled_filter.h"
#include "memory/waste_curve.h"

namespace bloomline::internal {

using Time = std::chrono::steady_clock::time_point;

// Every call is thread-safe. The padding keeps what probes write off the cache
// lines that they only read.
// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding)
class FilterPool {
 public:
  struct Totals {
    uint64_t limit = 0;
    uint64_t used = 0;
    uint64_t recent_lookups = 0;
    // These three are per recent lookup.
    double other_wasted_reads = 0;  // In files whose filter is not in the pool.
    double reloads = 0;
    double reloaded_bytes = 0;
    double floor = 0;           // In bits per key.
    bool affords_floor = true;  // The one that the user has named.
  };

  // What a pass has found.
  struct Survey {
    WasteCurve curve;
    double wasted_reads = 0;  // Per lookup, at the present sizes.
    double base = 0;          // Of the allocation rule, at the present limit.
  };

  struct Figures {
    double keys = 0;
    double bytes = 0;
    double right_bits_per_key = 0;  // What the rule gives it.
    double misses = 0;              // Per lookup.
    double rate = 1;
    double wasted_reads = 0;  // Per lookup.
  };

  // A filter that has left the pool. The copy is null if it never had one.
  struct Removed {
    ThinFilter::Pointer copy;
    FilterHistory history;
  };

  explicit FilterPool(const Allowance& allowance) : allowance_(allowance) {}
  ~FilterPool() { assert(used_ == 0 && filters_.size() == 0); }

  // The limit is the allowance, or less if an arbiter says so.
  //
  // Each `holder` of filters has some room, and the sum is a ceiling. Without
  // `bytes`, the holder is gone.
  void SetRoom(const void* holder, std::optional<uint64_t> bytes);
  // A share that follows the keys of the loaded filters, so that it means the
  // same after a flush or a compaction.
  void SetBitsPerKey(std::optional<double> bits) noexcept;
  // The same, to be `bytes` for the present filters.
  void SetBytesForNow(double bytes) noexcept;

  // The bits per key that each filter keeps, if the user has named no floor.
  void SetFloor(double bits) noexcept;

  // Notes that a file has changed. It starts and ends as FileCount().
  void CountFile(FilterGroup& group, FileCount earlier, FileCount now) noexcept;

  // Bookkeeping that is no file's.
  void AddOverhead(int64_t bytes) noexcept;

  // Call before loading the filters of a compaction's output. Its inputs are
  // about to close, and to make room meanwhile would cost other filters a
  // reload for nothing. So the pool may exceed its limit by what the output
  // needs, until as many keys have been removed, or for a second.
  void ExpectReplacement(FilterGroup& group, FileCount added,
                         Time now) noexcept;

  // Gives `filter` as much of `block` as it earns, at the cost of others. False
  // if the block does not open, or if memory runs out.
  bool Load(PooledFilter& filter, std::string_view block,
            uint32_t keys) noexcept;

  // Nobody may be probing `filter`.
  Removed Remove(PooledFilter& filter) noexcept;
  // Makes a new `filter` go on where a removed one left off.
  bool Restore(PooledFilter& filter, Removed removed) noexcept;

  // Call after each probe, or `count` of them, of a filter in the pool or not.
  void CountProbes(Prober& prober, uint32_t count) noexcept {
    // The counts go to whichever pool is being probed then. At a fixed
    // interval, a thread that alternates between two could always pick the
    // same.
    constexpr uint32_t kLeastProbesPerReport = 56;
    prober.probes += count;
    if (prober.probes >= kLeastProbesPerReport && prober.Draw<8>()) {
      AddCounts(prober);
    }
  }

  // Below 1 if second copies in the cache check each "maybe", at this rate.
  void SetHighestRate(double rate) noexcept { highest_rate_ = rate; }
  bool has_second_copies() const { return highest_rate_ < 1; }

  // Notes that a filter was read once more, in the pool or not.
  void CountReload(size_t bytes) noexcept;

  // Whether Step() should be called soon. That is also so every thousand
  // lookups, for the owner to look at its clock and its cache.
  bool is_due() const { return is_due_.load(std::memory_order_relaxed); }

  // Does a bounded share of the pool's work, unless another thread is using the
  // pool. True if it has ended a pass.
  bool Step(Time now) noexcept;
  void RequestPass() noexcept;

  uint64_t lookups() const { return lookups_.load(); }
  uint64_t keys() const { return keys_.load(std::memory_order_relaxed); }
  Totals totals() const;
  Survey last_survey() const;

  // These two change nothing. The first takes linear time.
  Survey SurveyNow() const;
  Figures FiguresOf(const PooledFilter& filter, double base) const;

 private:
  struct Victim {
    PooledFilter* filter = nullptr;
    double surplus = 0;
    double next_surplus = 0;  // The highest among the other candidates.
  };

  struct Pass {
    size_t filters_left = 0;
    WasteCurve::Builder curve;
    double wasted_reads = 0;
    double least_wasted_reads = 0;  // If all had their right size.
    std::set<std::pair<double, uint32_t>> roomiest;  // Surpluses and places.
  };

  void AddCounts(Prober& prober) noexcept;

  // The limit, in filter_pool.cc.
  uint64_t BookkeepingBytes() const BLOOMLINE_REQUIRES(mutex_);
  uint64_t LastingLimit() const BLOOMLINE_REQUIRES(mutex_);
  uint64_t Limit() const BLOOMLINE_REQUIRES(mutex_);
  double WantedFloor() const BLOOMLINE_REQUIRES(mutex_) {
    return allowance_.floor.value_or(floor_);
  }
  double Floor() const BLOOMLINE_REQUIRES(mutex_);
  void NoteChange() noexcept BLOOMLINE_REQUIRES(mutex_);

  // Loading and shrinking, in filter_pool.cc.
  template <typename Thin>
  bool Install(PooledFilter& filter, const FilterHistory& history,
               size_t most_bytes, const Thin& thin) BLOOMLINE_REQUIRES(mutex_);
  size_t MakeRoom(const PooledFilter& filter, size_t most_bytes)
      BLOOMLINE_REQUIRES(mutex_);
  size_t FloorBytes(const PooledFilter& filter) const
      BLOOMLINE_REQUIRES(mutex_);
  double Surplus(const PooledFilter& filter) const BLOOMLINE_REQUIRES(mutex_);
  Victim FindVictim(const PooledFilter* spared) BLOOMLINE_REQUIRES(mutex_);
  size_t Shrink(const Victim& victim, double needed_bytes)
      BLOOMLINE_REQUIRES(mutex_);
  bool ShrinkForAWhile() BLOOMLINE_REQUIRES(mutex_);
  ThinFilter::Pointer Replace(PooledFilter& filter, ThinFilter::Pointer copy)
      BLOOMLINE_REQUIRES(mutex_);

  // Misses and passes, in filter_pool_pass.cc.
  double MostExposure() const BLOOMLINE_REQUIRES(mutex_);
  double ExpectedMisses(const FilterGroup& group, double keys) const;
  double Misses(const PooledFilter& filter) const;
  double MissesByNow(const PooledFilter& filter) const
      BLOOMLINE_REQUIRES(mutex_);
  double WorthOfABit() const BLOOMLINE_REQUIRES(mutex_);
  double RightBits(const PooledFilter& filter, double misses, double base) const
      BLOOMLINE_REQUIRES(mutex_);
  double LackingBits(const PooledFilter& filter) const
      BLOOMLINE_REQUIRES(mutex_);
  double WastedReads(const ThinFilter& copy, double misses) const {
    return misses * std::min(copy.rate(), highest_rate_.load());
  }
  void Learn(PooledFilter& filter) BLOOMLINE_REQUIRES(mutex_);
  void RecordInPrior(PooledFilter& filter) BLOOMLINE_REQUIRES(mutex_);
  void Visit(PooledFilter& filter) BLOOMLINE_REQUIRES(mutex_);
  Survey SurveyOf(const Pass& pass) const BLOOMLINE_REQUIRES(mutex_);
  void EndPass() BLOOMLINE_REQUIRES(mutex_);

  const Allowance allowance_;
  std::atomic<bool> is_due_{false};
  std::atomic<double> highest_rate_{1};
  std::atomic<uint64_t> keys_{0};  // Of all open files, loaded or not.

  // Probes use these now and then, to tell when a pass is due.
  alignas(64) std::atomic<uint64_t> lookups_{0};
  std::atomic<int64_t> probes_until_pass_{0};  // 0 or less during a pass.
  std::atomic<float> needless_reads_{0};
  std::atomic<float> most_needless_reads_{0};
  std::atomic<float> expected_waste_{0};       // Per lookup.
  std::atomic<double> other_wasted_reads_{0};  // Since `recent_since_`.

  alignas(64) mutable Mutex mutex_;
  IndexedSet<PooledFilter> filters_ BLOOMLINE_GUARDED_BY(mutex_);
  uint64_t loaded_keys_ BLOOMLINE_GUARDED_BY(mutex_) = 0;
  uint64_t used_ BLOOMLINE_GUARDED_BY(mutex_) = 0;
  // The part of `used_` that is not bookkeeping.
  uint64_t copied_bytes_ BLOOMLINE_GUARDED_BY(mutex_) = 0;

  // What a budget in bits per key allows.
  uint64_t bytes_for_files_ BLOOMLINE_GUARDED_BY(mutex_) = 0;
  std::map<const void*, uint64_t> rooms_ BLOOMLINE_GUARDED_BY(mutex_);
  uint64_t ceiling_ BLOOMLINE_GUARDED_BY(mutex_) = UINT64_MAX;
  std::optional<double> bits_per_key_ BLOOMLINE_GUARDED_BY(mutex_);
  double floor_ BLOOMLINE_GUARDED_BY(mutex_) = kIdleBitsPerKey;

  // See ExpectReplacement().
  uint64_t overlap_keys_ BLOOMLINE_GUARDED_BY(mutex_) = 0;
  uint64_t overlap_bytes_ BLOOMLINE_GUARDED_BY(mutex_) = 0;
  Time overlap_start_ BLOOMLINE_GUARDED_BY(mutex_);

  std::optional<Pass> pass_ BLOOMLINE_GUARDED_BY(mutex_);
  Survey survey_ BLOOMLINE_GUARDED_BY(mutex_);
  // Places in `filters_`. Removals make them stale, which does no harm.
  std::vector<uint32_t> roomiest_ BLOOMLINE_GUARDED_BY(mutex_);
  std::minstd_rand random_ BLOOMLINE_GUARDED_BY(mutex_);
  // The filters in the state kAwaitingRoom, and the bytes that they lack.
  std::vector<PooledFilter*> awaiting_ BLOOMLINE_GUARDED_BY(mutex_);
  uint64_t awaited_bytes_ BLOOMLINE_GUARDED_BY(mutex_) = 0;

  // These fade together, so that their ratios are those of recent lookups.
  double reloads_ BLOOMLINE_GUARDED_BY(mutex_) = 0;
  double reloaded_bytes_ BLOOMLINE_GUARDED_BY(mutex_) = 0;
  uint64_t recent_since_ BLOOMLINE_GUARDED_BY(mutex_) = 0;  // In lookups.
};

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_MEMORY_FILTER_POOL_H_
