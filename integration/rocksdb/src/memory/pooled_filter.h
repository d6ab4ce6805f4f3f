#ifndef BLOOMLINE_ROCKSDB_SRC_MEMORY_POOLED_FILTER_H_
#define BLOOMLINE_ROCKSDB_SRC_MEMORY_POOLED_FILTER_H_

// One filter block in a FilterPool. Any number of threads may probe it, without
// a lock, while the pool resizes it.
//
// It has a thinned copy of the stored block, or none yet, and then answers
// "maybe". Only a lookup reads the stored block, and one at a time:
//
//   state           means                           next
//   kWanted         the next lookup that may read   kLoading, by StartLoad()
//                   from disk loads the block
//   kLoading        one lookup is reading it; the   kIdle, by EndLoad(), even
//                   others use what is there        if the read has failed
//   kIdle           nothing to read                 kAwaitingRoom, once it has
//                                                   wasted what a reload costs;
//                                                   kWanted, by WantLoad()
//   kAwaitingRoom   the pool is shrinking other     kWanted, when they have
//                   filters for it                  made room
//
// It starts as kWanted. No lookup ever waits for another's read.

#include <algorithm>
#include <atomic>
#include <cassert>
#include <cstddef>
#include <cstdint>

#include "bloomline/internal/thin_filter.h"
#include "memory/indexed_set.h"
#include "memory/miss_prior.h"
#include "memory/miss_rate.h"
#include "memory/prober.h"

namespace bloomline::internal {

// Filters of one level of one column family. The pool's mutex guards `prior`.
struct FilterGroup {
  // Where their bytes are counted, for the cache that is charged for them.
  std::atomic<int64_t>& bytes;
  MissPrior prior = {};
};

// What the pool knows of a filter, apart from its copy.
struct FilterHistory {
  uint32_t keys = 0;
  uint32_t stored_bytes = 0;
  MissRate misses;
  float avoidable_reads = 0;  // What a reload would have saved by now.
};

class PooledFilter {
 public:
  explicit PooledFilter(FilterGroup& group) : group_(group) {}
  ~PooledFilter() { assert(index_in_set_ == kNotInSet); }

  bool has_copy() const {
    return copy_.load(std::memory_order_acquire) != nullptr;
  }

  FilterGroup& group() const { return group_; }

  size_t CopyBytes(Prober& prober) const noexcept {
    prober.Begin();
    const ThinFilter* const copy = copy_.load();
    const size_t bytes =
        copy != nullptr ? sizeof(ThinFilter) + copy->size() : 0;
    prober.End();
    return bytes;
  }

  // Both count their answers in `prober`, which is this thread's. `*rate` gets
  // the false-positive rate of the copy that has answered.
  bool MayContainHash(uint64_t hash, Prober& prober, double* rate) noexcept {
    prober.Begin();
    const ThinFilter* const copy = copy_.load();
    const bool may_match = copy == nullptr || copy->MayContainHash(hash);
    *rate = copy != nullptr ? copy->rate() : 1;
    prober.End();
    if (!may_match) CountAbsent(1, *rate, prober);
    return may_match;
  }

  void MayContainHashBatch(const uint64_t* hashes, size_t count, bool* answers,
                           Prober& prober, double* rate) noexcept {
    std::fill_n(answers, count, true);
    prober.Begin();
    const ThinFilter* const copy = copy_.load();
    if (copy != nullptr) copy->MayContainHashBatch(hashes, count, answers);
    *rate = copy != nullptr ? copy->rate() : 1;
    prober.End();
    const auto absent = std::count(answers, answers + count, false);
    if (absent > 0) CountAbsent(static_cast<uint32_t>(absent), *rate, prober);
  }

  bool wants_load() const {
    return state_.load(std::memory_order_relaxed) == State::kWanted;
  }
  void WantLoad() noexcept { Change(State::kIdle, State::kWanted); }
  // True if the caller is to read the block, and then to call EndLoad().
  bool StartLoad() noexcept {
    return wants_load() && Change(State::kWanted, State::kLoading);
  }
  void EndLoad() noexcept {
    [[maybe_unused]] const bool was_loading =
        Change(State::kLoading, State::kIdle);
    assert(was_loading);
  }

 private:
  friend class FilterPool;
  friend class IndexedSet<PooledFilter>;

  enum class State : uint8_t { kWanted, kLoading, kIdle, kAwaitingRoom };

  bool Change(State from, State to) noexcept {
    return state_.compare_exchange_strong(from, to);
  }

  void CountAbsent(uint32_t absent, double rate, Prober& prober) noexcept {
    prober.AddTo(absent_, absent);
    prober.wasted_reads += static_cast<float>(absent * rate / (1 - rate));
  }

  std::atomic<const ThinFilter*> copy_{nullptr};
  FilterGroup& group_;
  std::atomic<uint32_t> absent_{0};  // Since `counted_at_`.

  // The pool's mutex guards these.
  uint32_t index_in_set_ = kNotInSet;
  uint32_t counted_at_ = 0;  // In lookups, modulo 2^32.
  FilterHistory history_;
  bool is_in_prior_ = false;

  std::atomic<State> state_{State::kWanted};
};

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_MEMORY_POOLED_FILTER_H_
