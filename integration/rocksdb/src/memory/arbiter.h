#ifndef BLOOMLINE_ROCKSDB_SRC_MEMORY_ARBITER_H_
#define BLOOMLINE_ROCKSDB_SRC_MEMORY_ARBITER_H_

// Divides the memory of one block cache among filters, pinned blocks and the
// cache's other blocks. Nothing else reads the cache's size or charges it.
//
//   | pinned by others | filters | indexes | hot data | evictable blocks |
//                      |<--------------------- room -------------------->|
//
// Filters and indexes take at most 31/32 of the room. Hot data gets what they
// leave of the cache's first two thirds.
//
// Each pool of filters gives its curve of wasted reads against bytes, and takes
// a limit. A budget with a number brings its own pool, and only gets a ceiling.
// All budgets without one share two pools of the arbiter's: one for filters
// that count against the cache, and one for those beside it.
//
// Seek filters always count against the cache. They are given the price of a
// byte, which is the reads that it saves as a part of the cache, and take what
// pays.
//
// It has no thread. Lookups, flushes and compactions call Step() now and then.

#include <atomic>
#include <cmath>
#include <cstdint>
#include <functional>
#include <list>
#include <memory>

#include "memory/block_traffic.h"
#include "memory/filter_pool.h"
#include "memory/seek_pool.h"

namespace bloomline::internal {

// What an arbiter needs of its cache.
class CacheSpace {
 public:
  virtual ~CacheSpace() = default;

  virtual uint64_t Capacity() const = 0;
  // Whether a read fails if pinned entries leave no room for its block.
  virtual bool IsStrict() const = 0;
  // Thread-safe, but it may take long.
  virtual uint64_t PinnedByOthers() const = 0;

  // Makes `bytes` count against the cache.
  virtual void Reserve(uint64_t bytes) noexcept = 0;
  // The heap that the cache itself takes for such a reservation.
  virtual uint64_t OverheadOf(uint64_t bytes) const = 0;
  // In a strict cache a reservation can be evicted. This renews a part of it.
  virtual void RenewReservation() noexcept = 0;
  // For the indexes in use, and for those together with the hottest data
  // blocks.
  virtual void SetPinLimits(uint64_t index_bytes,
                            uint64_t all_bytes) noexcept = 0;
};

// Every call is thread-safe.
// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding)
class Arbiter {
 public:
  using Clock = std::function<Time()>;

  // The filters of one pool that are in this cache, or else beside it.
  struct Account {
    std::shared_ptr<FilterPool> pool;
    bool is_charged = false;
    bool is_automatic = false;
    int users = 0;
    std::atomic<int64_t> bytes{0};
    int64_t overhead_bytes = 0;  // Of their reservation, as the pool knows it.
  };

  // `cache` is null for tables that have none.
  explicit Arbiter(std::unique_ptr<CacheSpace> cache,
                   Clock clock = std::chrono::steady_clock::now);

  SeekPool& seeks() { return seeks_; }

  Time Now() const { return clock_(); }

  // The bytes of the cache in which indexes save more reads than data blocks
  // would. 0 without an automatic budget.
  uint64_t index_bytes_in_use() const { return index_bytes_in_use_.load(); }

  // `pool` is null if `allowance` is automatic. The account lasts until each
  // Join() has had its Leave().
  Account& Join(std::shared_ptr<FilterPool> pool, const Allowance& allowance,
                bool is_charged);
  void Leave(Account& account) noexcept;

  // Other memory to charge to the cache.
  void AddFixedBytes(int64_t bytes) noexcept { fixed_bytes_ += bytes; }

  // Call after bytes have changed outside Step().
  void UpdateReservation() noexcept;

  // Notes one use of an index or data block, and takes a step now and then.
  void NoteUse(BlockTraffic::Kind kind, uint64_t key_hash,
               size_t bytes) noexcept;

  // Does a bounded share of all upkeep, unless another thread is at it.
  void Step() noexcept;

  // Measures what others have pinned, such as a WriteBufferManager. It may take
  // long, so it is for flushes and compactions. Step() does it where it is
  // quick.
  void MeasurePins() noexcept;

 private:
  void Divide() BLOOMLINE_REQUIRES(mutex_);
  void Adapt(FilterPool& pool) BLOOMLINE_REQUIRES(mutex_);
  void PriceSeeks(const BlockDemand& demand) BLOOMLINE_REQUIRES(mutex_);
  void ChoosePins(const BlockDemand& demand, double room)
      BLOOMLINE_REQUIRES(mutex_);
  double LeastPricePerByte() const BLOOMLINE_REQUIRES(mutex_);
  void StepSeeks(bool takes_demand) BLOOMLINE_REQUIRES(mutex_);
  uint64_t FilterBytes() const BLOOMLINE_REQUIRES(mutex_);
  void CountOverhead(Account& account) BLOOMLINE_REQUIRES(mutex_);
  void Reserve() BLOOMLINE_REQUIRES(mutex_);

  const std::unique_ptr<CacheSpace> cache_;
  const Clock clock_;
  SeekPool seeks_;
  BlockTraffic traffic_;
  std::atomic<int64_t> fixed_bytes_{0};
  std::atomic<uint64_t> index_bytes_in_use_{0};

  alignas(64) Mutex mutex_;
  std::list<Account> accounts_ BLOOMLINE_GUARDED_BY(mutex_);
  // The capacity less the pins of others, and what we may pin of that.
  uint64_t room_ BLOOMLINE_GUARDED_BY(mutex_) = 0;
  uint64_t most_bytes_ BLOOMLINE_GUARDED_BY(mutex_) = 0;
  uint64_t index_bytes_ BLOOMLINE_GUARDED_BY(mutex_) = 0;  // To be pinned.
  bool pins_data_ BLOOMLINE_GUARDED_BY(mutex_) = false;
  SeekPool::Prices seek_prices_ BLOOMLINE_GUARDED_BY(mutex_);
  // The wasted reads per lookup, when the filters' share was last chosen.
  double known_waste_ BLOOMLINE_GUARDED_BY(mutex_) = HUGE_VAL;

  // One thread at a time measures, and sets `measured_at_`.
  std::atomic<Time> next_measurement_{};
  std::atomic<bool> is_quick_to_measure_{false};
  std::atomic<uint64_t> pinned_by_others_{0};
  Time measured_at_;
};

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_MEMORY_ARBITER_H_
