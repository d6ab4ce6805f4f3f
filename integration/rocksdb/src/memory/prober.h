#ifndef BLOOMLINE_ROCKSDB_SRC_MEMORY_PROBER_H_
#define BLOOMLINE_ROCKSDB_SRC_MEMORY_PROBER_H_

#include <array>
#include <atomic>
#include <cstdint>

namespace bloomline::internal {

// A thread's seeks that no pool has counted yet. seek_pool.h has the words.
struct SeekCounts {
  uint32_t seeks = 0;     // Of the user's iterators.
  uint32_t in_files = 0;  // The rest are among these.
  uint32_t saved = 0;
  uint32_t wasted = 0;
};

// What one thread counts as it probes filters.
class ProbeCounts {
 public:
  // A lookup probes one file after another with the same hash, so a new hash
  // marks a new lookup.
  void NoteHash(uint64_t hash) noexcept {
    lookups += hash != last_hash_;
    last_hash_ = hash;
  }

  // The same for a batch, whose keys reach each file together.
  void NoteHashInBatch(uint64_t hash) noexcept {
    uint8_t& tag = recent_tags_[hash % recent_tags_.size()];
    lookups += tag != static_cast<uint8_t>(hash >> 56);
    tag = static_cast<uint8_t>(hash >> 56);
  }

  // The same for an iterator's seek, which goes to each sorted run.
  void NoteSeek(uint64_t target_hash) noexcept {
    seek_counts.seeks += target_hash != last_target_hash_;
    last_target_hash_ = target_hash;
  }

  // Threads that all wrote to a hot counter would fight over its cache line. So
  // past the first counts, only a sample is added, each for many. A lost update
  // does no harm.
  void AddTo(std::atomic<uint32_t>& counter, uint32_t amount) noexcept {
    constexpr uint32_t kCountedExactly = 256;
    constexpr uint32_t kSampleOdds = 16;
    const uint32_t count = counter.load(std::memory_order_relaxed);
    if (count < kCountedExactly) {
      counter.store(count + amount, std::memory_order_relaxed);
    } else if (Draw<kSampleOdds>()) {
      counter.store(count + kSampleOdds * amount, std::memory_order_relaxed);
    }
  }

  // True once in `kOdds` calls, at random.
  template <uint32_t kOdds>
  bool Draw() noexcept {
    random_ = random_ * 1664525 + 1013904223;
    return random_ < UINT32_MAX / kOdds;
  }

  // Not yet added to any pool's counts.
  uint32_t lookups = 0;
  // Those in files without a filter, whose keys we did not see. They count only
  // where there are more of them than of `lookups`.
  uint32_t unseen_lookups = 0;
  uint32_t probes = 0;
  float wasted_reads = 0;        // By filters in a pool.
  float other_wasted_reads = 0;  // In all other files.
  SeekCounts seek_counts;

 private:
  uint32_t random_ = 0;
  uint64_t last_hash_ = 0;
  uint64_t last_target_hash_ = 0;
  std::array<uint8_t, 256> recent_tags_ = {};
};

// What one thread keeps while it probes filters that another may replace.
//
// A probe takes no lock. It announces itself in its own thread's Prober, and
// whoever replaces a filter waits for the probes in progress before freeing the
// old one.
class alignas(64) Prober : public ProbeCounts {
 public:
  // Null if memory runs out.
  static Prober* OfThisThread() noexcept {
    return __builtin_expect(own_ != nullptr, 1) ? own_ : Take();
  }

  // Returns once each probe that began before this call has ended.
  static void AwaitProbes() noexcept;

  void Begin() noexcept {
    steps_.store(steps_.load(std::memory_order_relaxed) + 1);
  }
  void End() noexcept {
    steps_.store(steps_.load(std::memory_order_relaxed) + 1,
                 std::memory_order_release);
  }

 private:
  static Prober* Take() noexcept;

  static inline thread_local Prober* own_ = nullptr;

  std::atomic<uint64_t> steps_{0};  // Odd during a probe.
  std::atomic<bool> is_taken_{true};
  Prober* next_ = nullptr;
};

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_MEMORY_PROBER_H_
