#ifndef BLOOMLINE_ROCKSDB_SRC_MEMORY_FILTER_POOL_H_
#define BLOOMLINE_ROCKSDB_SRC_MEMORY_FILTER_POOL_H_

// Keeps filters within a memory limit, each at the size that its misses earn.
// It knows nothing of RocksDB, of files or of threads of its own.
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

#include <atomic>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <optional>
#include <random>
#include <string_view>
#include <vector>

#include "bloomline/internal/thin_filter.h"
#include "memory/allowance.h"
#include "memory/cohort.h"
#include "memory/miss_rate.h"
#include "memory/prober.h"
#include "memory/roster.h"
#include "memory/waste_curve.h"

namespace bloomline::internal {

// One filter block. Any number of threads may probe it, without a lock, while
// the pool resizes it. It answers "maybe" until it is loaded.
class PooledFilter {
 public:
  explicit PooledFilter(Cohort& cohort) : cohort_(cohort) {}

  bool is_loaded() const {
    return copy_.load(std::memory_order_acquire) != nullptr;
  }

  bool MayContainHash(uint64_t hash) noexcept;
  void MayContainHashBatch(const uint64_t* hashes, size_t count,
                           bool* answers) noexcept;

 private:
  friend class FilterPool;
  friend class Roster<PooledFilter>;

  void Count(Prober& prober, uint32_t probes, uint32_t absent,
             double rate) noexcept;

  std::atomic<const ThinFilter*> copy_{nullptr};
  Cohort& cohort_;
  std::atomic<uint32_t> absent_{0};  // Since `counted_at_`.

  // The pool's mutex guards the rest.
  uint32_t roster_index_ = Roster<PooledFilter>::kAbsent;
  uint32_t keys_ = 0;
  uint32_t stored_bytes_ = 0;
  uint32_t counted_at_ = 0;  // In lookups, modulo 2^32.
  MissRate misses_;
  float regret_ = 0;  // The reads that a reload would have saved by now.
  bool is_recorded_ = false;  // In its cohort.
};

// Every call is thread-safe. The padding keeps what probes write off the cache
// lines that the mutex guards.
// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding)
class FilterPool {
 public:
  using Clock = std::chrono::steady_clock;

  // The pool may hold its mutex during these calls.
  class Owner {
   public:
    // Asks for a call of RebalanceIfDue() soon. It must not block.
    virtual void OnRebalanceDue() noexcept = 0;
    // The bytes that it would take to read `filter` again.
    virtual uint64_t ReloadBytes(const PooledFilter& filter,
                                 uint64_t stored_bytes) const noexcept = 0;
    // Asks for another Load() of `filter`.
    virtual void OnReloadDue(PooledFilter& filter) = 0;
    // The copy of `filter` has grown by `bytes`.
    virtual void OnMemoryChange(PooledFilter& filter,
                                int64_t bytes) noexcept = 0;

   protected:
    ~Owner() = default;
  };

  struct Totals {
    uint64_t limit = 0;
    uint64_t used = 0;
    uint64_t keys = 0;
    uint64_t recent_lookups = 0;
    // Both are per lookup.
    double reloads = 0;
    double reloaded_bytes = 0;
    bool affords_floor = true;
  };

  struct Figures {
    double keys = 0;
    double bytes = 0;
    double right_bits_per_key = 0;  // What the rule gives it now.
    double misses = 0;              // These two are per lookup.
    double wasted_reads = 0;
  };

  FilterPool(const Allowance& allowance, Owner& owner)
      : allowance_(allowance), owner_(owner) {}

  // Notes that a file has changed. It starts and ends as FileCount().
  void CountFile(FileCount earlier, FileCount now) noexcept;

  // Two limits that apply as well as the allowance. The second follows the keys
  // of the loaded filters, so it means the same after a compaction or a flush.
  void SetCeiling(uint64_t bytes) noexcept;
  void SetBitsPerKey(std::optional<double> bits) noexcept;
  // Sets the second, to be `bytes` for the present filters.
  void SetBytesForNow(double bytes) noexcept;

  // Notes that a filter was read once more, in the pool or beside it.
  void CountReload(size_t bytes) noexcept;

  // Call before loading the filters of a compaction's output. Its inputs are
  // about to close, and to make room meanwhile would cost other filters a
  // reload for nothing. So the pool may exceed its limit by what the output
  // needs, until as many keys have been removed or EndOverlap() ends it.
  void ExpectReplacement(FileCount added, Cohort& cohort) noexcept;
  // Ends the present overlap, if it began at least `least_age` ago.
  void EndOverlap(Clock::duration least_age) noexcept;

  // Gives `filter` as much of `block` as it earns, at the cost of others.
  // `stored_bytes` exceeds the block's size if that is already a thinned copy.
  // False if the block does not open, or if memory runs out.
  bool Load(PooledFilter& filter, std::string_view block, uint32_t keys,
            size_t stored_bytes) noexcept;

  // Nobody may be probing `filter`. Returns its copy, if it was loaded.
  ThinFilter::Pointer Remove(PooledFilter& filter,
                             size_t* stored_bytes) noexcept;

  // Learns from the probes since the last call, and asks for the reloads that
  // have become worth their cost. Takes linear time. Throws std::bad_alloc.
  void Rebalance();
  void RequestRebalance() noexcept;
  void RebalanceIfDue();

  uint64_t lookups() const { return lookups_.load(); }
  Totals totals() const;
  // These two take linear time. The second is per lookup, at the present sizes.
  WasteCurve Waste() const;
  double WastedReads() const;
  Figures FiguresOf(const PooledFilter& filter) const;

 private:
  friend class PooledFilter;

  struct Victim {
    PooledFilter* filter = nullptr;
    double surplus = 0;
    double next_surplus = 0;  // The highest among the other candidates.
  };

  void AddCounts(Prober& prober) noexcept;

  // These need the mutex.
  uint64_t BookkeepingBytes() const { return used_ - copied_bytes_; }
  uint64_t LastingLimit() const;
  uint64_t Limit() const { return LastingLimit() + overlap_bytes_; }
  double BitsForCopies() const;
  double Floor() const;
  size_t FloorBytes(const PooledFilter& filter) const;
  double MostExposure() const;
  double ExpectedMisses(const Cohort& cohort, double keys) const;
  double ExpectedMisses(const PooledFilter& filter) const {
    return ExpectedMisses(filter.cohort_, filter.keys_);
  }
  double Bonus(const PooledFilter& filter) const;
  Claim ClaimOf(const PooledFilter& filter) const;
  double WorthOfABit() const;
  void RecordInCohort(PooledFilter& filter);
  double RightBits(const PooledFilter& filter) const;
  double WasteAtRightSize(const PooledFilter& filter) const;
  void Learn(PooledFilter& filter, uint64_t now);
  void AddRegret(PooledFilter& filter, double misses, double lookups);
  double Surplus(const PooledFilter& filter) const;
  Victim FindVictim(const PooledFilter* spared);
  bool Shrink(const Victim& victim, double needed_bytes);
  double ExcessBytes() const;
  bool CutOnce(double needed_bytes);
  size_t MakeRoom(const PooledFilter& filter, size_t most_bytes);
  void Replace(PooledFilter& filter, ThinFilter::Pointer copy);

  const Allowance allowance_;
  Owner& owner_;

  // Probes use these now and then, to tell when a rebalance is due.
  alignas(64) std::atomic<uint64_t> lookups_{0};
  std::atomic<int64_t> probes_left_{0};  // Until the next rebalance.
  std::atomic<float> needless_reads_{0};
  std::atomic<float> most_needless_reads_{0};
  std::atomic<float> expected_waste_{0};  // Per lookup.
  std::atomic<bool> is_due_{false};

  alignas(64) mutable FairMutex mutex_;
  Roster<PooledFilter> filters_;
  uint64_t keys_ = 0;
  uint64_t loaded_keys_ = 0;
  uint64_t bytes_for_files_ = 0;  // What a budget in bits per key allows.
  uint64_t ceiling_ = UINT64_MAX;
  std::optional<double> bits_per_key_;
  uint64_t overlap_keys_ = 0;  // See ExpectReplacement().
  uint64_t overlap_bytes_ = 0;
  Clock::time_point overlap_start_;
  uint64_t used_ = 0;
  uint64_t copied_bytes_ = 0;  // The part of `used_` that is not bookkeeping.
  double base_ = 0;            // Of the allocation rule, at the last rebalance.
  // These fade together, so that their ratios are those of recent lookups.
  double reloads_ = 0;
  double reloaded_bytes_ = 0;
  uint64_t reloads_since_ = 0;  // In lookups.
  // Places in `filters_`. Removals make them stale, which does no harm.
  std::vector<uint32_t> roomiest_;
  std::minstd_rand random_;
};

inline bool PooledFilter::MayContainHash(uint64_t hash) noexcept {
  Prober* const prober = Prober::OfThisThread();
  if (prober == nullptr) return true;
  prober->Begin();
  const ThinFilter* const copy = copy_.load();
  const bool may_match = copy == nullptr || copy->MayContainHash(hash);
  const double rate = copy != nullptr ? copy->rate() : 0;
  prober->End();
  prober->NoteHash(hash);
  Count(*prober, 1, !may_match, rate);
  return may_match;
}

inline void PooledFilter::Count(Prober& prober, uint32_t probes,
                                uint32_t absent, double rate) noexcept {
  // Threads that all wrote to a hot filter would fight over its cache line. So
  // past the first misses, only a sample is counted, each for many. A lost
  // update does no harm.
  constexpr uint32_t kCountedExactly = 256;
  constexpr uint32_t kSampleOdds = 16;
  if (absent > 0) {
    const uint32_t count = absent_.load(std::memory_order_relaxed);
    if (count < kCountedExactly) {
      absent_.store(count + absent, std::memory_order_relaxed);
    } else if (prober.Draw<kSampleOdds>()) {
      absent_.store(count + kSampleOdds * absent, std::memory_order_relaxed);
    }
    prober.wasted_reads += static_cast<float>(absent * rate / (1 - rate));
  }
  // The counts go to whichever pool is being probed then. At a fixed interval,
  // a thread that alternates between two pools could always pick the same.
  constexpr uint32_t kLeastProbesPerReport = 56;
  prober.probes += probes;
  if (prober.probes >= kLeastProbesPerReport && prober.Draw<8>())
    cohort_.pool().AddCounts(prober);
}

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_MEMORY_FILTER_POOL_H_
