#ifndef BLOOMLINE_ROCKSDB_SRC_SAMPLER_H_
#define BLOOMLINE_ROCKSDB_SRC_SAMPLER_H_

#include <array>
#include <atomic>
#include <cstdint>
#include <deque>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

namespace bloomline::internal {

// The misses that one sampled lookup counts for. It is a miss in the upper
// sorted runs if any filter answered "absent", and in the last run if the final
// filter that it probed did.
struct Misses {
  float upper = 0;
  float last = 0;
};

struct SampleBatch {
  struct Sample {
    uint32_t source;
    uint16_t key_size;
    bool has_key;
    Misses misses;
  };

  std::vector<Sample> samples;
  std::string keys;  // Those of `samples`, end to end.
};

// Keeps the keys and outcomes of some recent lookups, in memory only. Keys are
// chosen by their hash, so that all the probes of one lookup are seen, or none.
// Thread-safe.
class Sampler {
 public:
  static constexpr uint64_t kOneIn = 64;
  static constexpr size_t kMaxSamples = 16384;

  // Filter readers point to a sampler, and a shared block cache can keep them
  // alive after the budget is gone. So a sampler is never freed: on release it
  // is emptied and kept for the next budget.
  struct Release {
    void operator()(Sampler* sampler) const noexcept;
  };
  using Lease = std::unique_ptr<Sampler, Release>;
  static Lease Acquire();

  // Returns a new "source": an ID that marks one column family's samples.
  static uint32_t NewSource();

  bool Wants(uint64_t hash) const noexcept {
    return (hash ^ shared_.turn.load(std::memory_order_relaxed)) % kOneIn == 0;
  }

  // Notes one probe of a wanted key. `misses` is 0 if the answer was "maybe".
  // It never waits for another thread: the probe is dropped instead.
  void Record(uint32_t source, std::string_view key, uint64_t hash,
              float misses) noexcept;

  // The number of samples since Acquire(), including those dropped for age.
  uint64_t count();

  std::vector<std::shared_ptr<const SampleBatch>> Recent();

 private:
  // A lookup that may still have filters to probe.
  struct Lookup {
    uint64_t hash = 0;
    SampleBatch::Sample sample = {};
    std::string key;
  };

  // A "lane" buffers samples on their way to `window_`. Each thread always uses
  // the same lane, so threads rarely share a cache line.
  struct alignas(64) Lane {
    std::mutex mutex;
    std::array<Lookup, 8> open;  // A MultiGet has several at once.
    size_t newest = 0;
    uint32_t probes = 0;
    SampleBatch batch;
  };

  Lookup& Start(Lane& lane, uint32_t source, std::string_view key,
                uint64_t hash);
  void HandIn(SampleBatch& batch);
  void CollectLanes();

  // Every probe reads this, so its cache line holds nothing that changes often.
  struct alignas(64) Shared {
    // Selects which one key in kOneIn is sampled. It counts up, so that every
    // key is sampled for an equal part of the time.
    std::atomic<uint64_t> turn{0};
    std::atomic<bool> is_leased{false};
  };

  Shared shared_;
  std::array<Lane, 64> lanes_;
  Sampler* next_free_ = nullptr;

  std::mutex window_mutex_;
  std::deque<std::shared_ptr<const SampleBatch>> window_;
  size_t window_samples_ = 0;
  size_t window_key_bytes_ = 0;
  uint64_t count_ = 0;
};

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_SAMPLER_H_
