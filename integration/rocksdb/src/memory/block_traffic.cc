#include "memory/block_traffic.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "memory/prober.h"
#include "memory/read_cost.h"

namespace bloomline::internal {
namespace {

// A stack follows this many blocks, and so gives a distance to a few percent.
constexpr size_t kUnits = 1024;
constexpr float kUnitsPerStep = float{kUnits} / BlockDemand::kSteps;

// There is news after so many samples, or so many lookups.
constexpr uint32_t kSamplesPerDemand = 2048;
constexpr uint64_t kLookupsPerDemand = 1 << 16;

// The past fades by 1/e over either of these. A longer memory would follow a
// new workload later, and a shorter one would make the sizes restless.
constexpr double kSamplesToFade = 16384;
constexpr double kLookupsToFade = 1 << 24;

}  // namespace

double BlockDemand::ReadsAt(double bytes) const {
  const double step = std::clamp<double>(bytes / bytes_per_step, 0, kSteps);
  const size_t below = std::min(static_cast<size_t>(step), kSteps - 1);
  return reads[below] + (reads[below + 1] - reads[below]) *
                            (step - static_cast<double>(below));
}

double BlockDemand::IndexBytesAt(double bytes) const {
  const double step = std::clamp<double>(bytes / bytes_per_step, 0, kSteps);
  return bytes_per_step * index_steps[static_cast<size_t>(step)];
}

bool BlockTraffic::Note(Kind kind, uint64_t key_hash, size_t bytes) noexcept {
  // Threads would fight over the counter's cache line if each use wrote to it.
  constexpr uint32_t kCountOdds = 32;
  if (Prober* const prober = kind == kData ? Prober::OfThisThread() : nullptr;
      prober != nullptr && prober->Draw<kCountOdds>()) {
    data_blocks_.fetch_add(kCountOdds, std::memory_order_relaxed);
  }

  // A block is followed with a chance of its size over the unit. So the few
  // large indexes of a database are all followed, and add no noise.
  const uint64_t unit = unit_bytes_.load(std::memory_order_relaxed);
  if (unit == 0 || ((key_hash >> 32) & (unit - 1)) >= bytes) return false;
  if (!mutex_.TryLock()) return false;
  const MutexLock lock(mutex_, std::adopt_lock);
  const double chance = static_cast<double>(bytes) / static_cast<double>(unit);
  const double reads = 1 + static_cast<double>(bytes) / kBytesPerRead;
  stacks_[kind].Use({static_cast<uint32_t>(key_hash),
                     static_cast<float>(std::max(chance, 1.0))},
                    static_cast<float>(reads / std::min(chance, 1.0)));
  return ++new_samples_ % kSamplesPerDemand == 0;
}

bool BlockTraffic::has_news() const {
  return new_samples_ >= kSamplesPerDemand;
}

void BlockTraffic::Stack::Use(Block block, float reads) noexcept {
  float distance = block.units;
  auto place = blocks.begin();
  for (; place != blocks.end() && place->tag != block.tag; ++place) {
    distance += place->units;
  }
  if (place == blocks.end()) {
    distance = kUnits;
    --place;
  }
  reuses[std::min(static_cast<size_t>(distance / kUnitsPerStep),
                  BlockDemand::kSteps)] += reads;
  std::move_backward(blocks.begin(), place, std::next(place));
  blocks.front() = block;
}

std::array<double, BlockDemand::kSteps + 1> BlockTraffic::Stack::ReadsBySize()
    const {
  std::array<double, BlockDemand::kSteps + 1> reads = {};
  double farther = 0;
  for (size_t step = reads.size(); step-- > 0;) {
    reads[step] = farther += reuses[step];
  }
  return reads;
}

void BlockTraffic::SetCapacity(uint64_t bytes) {
  // A power of two, so that a small change of capacity keeps what is known.
  uint64_t unit = 1;
  while (unit * kUnits < bytes && unit <= UINT32_MAX / 2) unit *= 2;
  if (unit == unit_bytes_.load()) return;
  const MutexLock lock(mutex_);
  for (Stack& stack : stacks_)
    stack = {std::vector<Block>(kUnits),
             std::vector<float>(BlockDemand::kSteps + 1)};
  recent_lookups_ = recent_data_blocks_ = 0;
  unit_bytes_ = unit;
}

std::optional<BlockDemand> BlockTraffic::TakeDemand(uint64_t lookups,
                                                    bool is_urgent) {
  const MutexLock lock(mutex_);
  const uint64_t new_lookups = lookups - counted_lookups_;
  if (unit_bytes_ == 0 || (!is_urgent && new_samples_ < kSamplesPerDemand &&
                           new_lookups < kLookupsPerDemand)) {
    return std::nullopt;
  }
  const uint64_t blocks = data_blocks_.load();
  recent_data_blocks_ +=
      static_cast<double>(blocks - std::exchange(counted_data_blocks_, blocks));
  recent_lookups_ += static_cast<double>(new_lookups);
  counted_lookups_ = lookups;
  BlockDemand demand = {
      recent_lookups_, recent_data_blocks_,
      kUnitsPerStep * static_cast<double>(unit_bytes_.load())};
  const auto index_reads = stacks_[kIndex].ReadsBySize();
  const auto data_reads = stacks_[kData].ReadsBySize();

  const double kept =
      std::exp(-(new_samples_.exchange(0) / kSamplesToFade) -
               static_cast<double>(new_lookups) / kLookupsToFade);
  recent_lookups_ *= kept;
  recent_data_blocks_ *= kept;
  for (Stack& stack : stacks_) {
    for (float& reuses : stack.reuses) reuses *= static_cast<float>(kept);
  }

  // The cache is taken to divide its memory between the two kinds at its best.
  for (size_t total = 0; total < demand.reads.size(); ++total) {
    demand.reads[total] = HUGE_VAL;
    for (size_t index = 0; index <= total; ++index) {
      const double reads = index_reads[index] + data_reads[total - index];
      if (reads >= demand.reads[total]) continue;
      demand.reads[total] = reads;
      demand.index_steps[total] = static_cast<uint8_t>(index);
    }
  }
  return demand;
}

}  // namespace bloomline::internal
