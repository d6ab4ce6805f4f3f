#include "sampler.h"

#include <algorithm>
#include <new>
#include <utility>

namespace bloomline::internal {
namespace {

// A key is kept whole or not at all: keys often differ only at their end, and a
// comparator may not accept part of one.
constexpr size_t kMaxKeyBytes = 2048;
constexpr size_t kMaxWindowKeyBytes = 2 << 20;

constexpr size_t kSamplesPerBatch = 64;
constexpr size_t kKeyBytesPerBatch = 4096;

// Each lane advances `turn` after this many probes. That changes which keys are
// sampled, so a lookup in progress loses its remaining probes. It must
// therefore be rare.
constexpr uint32_t kProbesPerTurn = 4096;

std::mutex free_samplers_mutex;
Sampler* free_samplers = nullptr;

size_t ThreadNumber() {
  static std::atomic<size_t> threads{0};
  thread_local const size_t number = threads++;
  return number;
}

}  // namespace

Sampler::Lease Sampler::Acquire() {
  const std::lock_guard<std::mutex> lock(free_samplers_mutex);
  Lease sampler(free_samplers != nullptr ? free_samplers : new Sampler);
  free_samplers = sampler->next_free_;
  sampler->shared_.is_leased = true;
  return sampler;
}

void Sampler::Release::operator()(Sampler* sampler) const noexcept {
  sampler->shared_.is_leased = false;
  for (Lane& lane : sampler->lanes_) {
    const std::lock_guard<std::mutex> lock(lane.mutex);
    std::exchange(lane.open, {});
    std::exchange(lane.batch, {});
    lane.probes = 0;
  }
  {
    const std::lock_guard<std::mutex> lock(sampler->window_mutex_);
    sampler->window_.clear();
    sampler->window_samples_ = sampler->window_key_bytes_ = 0;
    sampler->count_ = 0;
  }
  sampler->shared_.turn = 0;
  const std::lock_guard<std::mutex> lock(free_samplers_mutex);
  sampler->next_free_ = std::exchange(free_samplers, sampler);
}

uint32_t Sampler::NewSource() {
  static std::atomic<uint32_t> sources{0};
  return ++sources;
}

void Sampler::Record(uint32_t source, std::string_view key, uint64_t hash,
                     float misses) noexcept try {
  Lane& lane = lanes_[ThreadNumber() % lanes_.size()];
  const std::unique_lock<std::mutex> lock(lane.mutex, std::try_to_lock);
  if (!lock || !shared_.is_leased.load(std::memory_order_relaxed)) return;

  const auto open =
      std::find_if(lane.open.begin(), lane.open.end(), [&](const Lookup& it) {
        return it.hash == hash && it.sample.source == source;
      });
  Lookup& lookup =
      open != lane.open.end() ? *open : Start(lane, source, key, hash);
  if (misses > 0) lookup.sample.misses.upper = 1;
  lookup.sample.misses.last = misses;

  if (++lane.probes % kProbesPerTurn == 0) {
    shared_.turn.fetch_add(1, std::memory_order_relaxed);
  }
} catch (const std::bad_alloc&) {
  // One sample fewer does no harm.
}

// Moves the lane's oldest open lookup to its batch, and reuses the slot for
// `key`.
Sampler::Lookup& Sampler::Start(Lane& lane, uint32_t source,
                                std::string_view key, uint64_t hash) {
  lane.newest = (lane.newest + 1) % lane.open.size();
  Lookup& lookup = lane.open[lane.newest];
  SampleBatch& batch = lane.batch;
  if (lookup.sample.source != 0) {
    // Reserved first, so that a key is never left without its sample.
    batch.samples.reserve(std::max(kSamplesPerBatch, batch.samples.size() + 1));
    batch.keys += lookup.key;
    batch.samples.push_back(std::exchange(lookup.sample, {}));
  }
  if (batch.samples.size() >= kSamplesPerBatch ||
      batch.keys.size() >= kKeyBytesPerBatch) {
    const std::unique_lock<std::mutex> lock(window_mutex_, std::try_to_lock);
    if (lock) HandIn(batch);
    batch.samples.clear();
    batch.keys.clear();
  }

  const bool has_key = key.size() <= kMaxKeyBytes;
  lookup.key = has_key ? key : std::string_view();
  lookup.hash = hash;
  lookup.sample = {
      source, static_cast<uint16_t>(lookup.key.size()), has_key, {}};
  return lookup;
}

// Copies `batch` into the window and drops the oldest batches over the limits.
// Unlike a move, a copy has no spare capacity and lets the lane reuse its
// buffers. Needs `window_mutex_`.
void Sampler::HandIn(SampleBatch& batch) {
  window_.push_back(std::make_shared<const SampleBatch>(batch));
  count_ += batch.samples.size();
  window_samples_ += batch.samples.size();
  window_key_bytes_ += batch.keys.size();
  while (window_samples_ > kMaxSamples ||
         window_key_bytes_ > kMaxWindowKeyBytes) {
    window_samples_ -= window_.front()->samples.size();
    window_key_bytes_ -= window_.front()->keys.size();
    window_.pop_front();
  }
}

void Sampler::CollectLanes() {
  for (Lane& lane : lanes_) {
    const std::lock_guard<std::mutex> lane_lock(lane.mutex);
    if (lane.batch.samples.empty()) continue;
    const std::lock_guard<std::mutex> window_lock(window_mutex_);
    HandIn(lane.batch);
    lane.batch.samples.clear();
    lane.batch.keys.clear();
  }
}

uint64_t Sampler::count() {
  CollectLanes();
  const std::lock_guard<std::mutex> lock(window_mutex_);
  return count_;
}

std::vector<std::shared_ptr<const SampleBatch>> Sampler::Recent() {
  const std::lock_guard<std::mutex> lock(window_mutex_);
  return {window_.begin(), window_.end()};
}

}  // namespace bloomline::internal
