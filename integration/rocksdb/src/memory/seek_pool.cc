#include "memory/seek_pool.h"

#include <algorithm>
#include <cmath>
#include <new>
#include <utility>
#include <vector>

namespace bloomline::internal {
namespace {

// What an entry takes at precision 0, about.
constexpr double kLeastBitsPerEntry = 5;

// Builds may add this share to the reads of seeks, and spend this share of the
// reads that filters have saved.
constexpr double kShareForBuilds = 0.05;
constexpr double kShareOfSavings = 0.5;
constexpr float kMostCredit = 256;

// Reading a range's blocks in a row costs about as much as this many seeks for
// each block. A filter is built once the range has wasted that. Each further
// build needs four times as much, so that a poor estimate cannot cause them for
// ever.
constexpr double kSeeksPerBlock = 0.25;
constexpr double kLeastWastedSeeks = 8;
constexpr int kBuildsToRemember = 4;

// Estimates rest on this many seeks at most, or on this many block uses for
// each range of the pool.
constexpr double kSeeksToRemember = 512;
constexpr double kBlockUsesToRemember = 1024;

constexpr uint32_t kSeeksPerStep = 256;

size_t HeapOf(const SeekFilter* filter) {
  return filter != nullptr ? sizeof(SeekFilter) + filter->memory_bytes() + 32
                           : 0;
}

}  // namespace

void SeekPool::Add(SeekRange& range, const RangeSize& size,
                   const SeekRange* whole, double share) {
  const MutexLock lock(mutex_);
  ranges_.Add(range);
  bytes_ += size.bookkeeping_bytes;
  range.keys_ = static_cast<float>(std::max(size.keys, 1.0));
  range.blocks_ = static_cast<float>(size.blocks);
  range.visited_at_ = static_cast<uint32_t>(block_uses_);
  if (whole == nullptr) return;
  range.wasted_ = static_cast<float>(share * whole->wasted_);
  range.block_uses_ = whole->block_uses_;
}

void SeekPool::Remove(SeekRange& range, size_t bookkeeping_bytes) noexcept {
  const MutexLock lock(mutex_);
  if (range.index_in_set_ == kNotInSet) return;
  ranges_.Remove(range);
  const std::unique_ptr<const SeekFilter> filter(
      range.filter_.exchange(nullptr));
  assert(bytes_ >= bookkeeping_bytes + HeapOf(filter.get()));
  bytes_ -= bookkeeping_bytes + HeapOf(filter.get());
}

void SeekPool::Replace(SeekRange& range, std::unique_ptr<SeekFilter> filter) {
  bytes_ += HeapOf(filter.get());
  const std::unique_ptr<const SeekFilter> earlier(
      range.filter_.exchange(filter.release()));
  bytes_ -= HeapOf(earlier.get());
  if (earlier != nullptr) Prober::AwaitProbes();
}

std::optional<int> SeekPool::StartBuild(SeekRange& range) noexcept {
  if (credit_.load(std::memory_order_relaxed) <= 0 && !is_random_)
    return std::nullopt;
  const MutexLock lock(mutex_);
  const int precision = range.wanted_precision_.exchange(-1);
  if (precision < 0 || bytes_ >= prices_.most_bytes) return std::nullopt;
  // So that other threads do not spend the same credit, or build the same
  // range.
  credit_ = credit_ - range.blocks_;
  range.wasted_since_build_ = -HUGE_VALF;
  return precision;
}

void SeekPool::EndBuild(SeekRange& range, std::unique_ptr<SeekFilter> filter,
                        size_t keys, double reads) noexcept {
  const MutexLock lock(mutex_);
  credit_ = credit_ + range.blocks_ - static_cast<float>(reads);
  Learn(range);
  range.wasted_since_build_ = 0;
  if (range.builds_ < kBuildsToRemember) ++range.builds_;
  if (filter == nullptr) return;
  range.keys_ = static_cast<float>(std::max<size_t>(keys, 1));
  const double entries = 8 * static_cast<double>(HeapOf(filter.get())) /
                         (kLeastBitsPerEntry + filter->precision());
  entries_per_key_ +=
      (std::min(entries / range.keys_, 2.0) - entries_per_key_) / 8;
  // What the new filter saves and wastes is yet to be seen.
  range.saved_ = range.wasted_ = range.block_uses_ = 0;
  Replace(range, std::move(filter));
}

bool SeekPool::AddCounts(Prober& prober) noexcept {
  if (!mutex_.TryLock()) return false;
  const MutexLock lock(mutex_, std::adopt_lock);
  const SeekCounts counts = std::exchange(prober.seek_counts, {});
  const double kept = seeks_ < 1 << 15 ? 1 : 0.5;
  seeks_ = kept * seeks_ + std::max(counts.seeks, 1U);
  saved_ = kept * saved_ + counts.saved;
  wasted_ = kept * wasted_ + counts.wasted;

  const double earned = kShareForBuilds * (counts.in_files - counts.saved) +
                        kShareOfSavings * counts.saved;
  credit_ =
      std::min(credit_ + static_cast<float>(prices_.reads_per_seek * earned),
               kMostCredit);
  seeks_since_step_ += counts.in_files;
  return seeks_since_step_ >= kSeeksPerStep;
}

void SeekPool::Learn(SeekRange& range) {
  const auto now = static_cast<uint32_t>(block_uses_);
  const auto uses =
      static_cast<float>(now - std::exchange(range.visited_at_, now));
  const auto wasted = static_cast<float>(range.new_wasted_.exchange(0));
  const auto kept = static_cast<float>(std::min(
      {1.0, kSeeksToRemember / (range.wasted_ + 1),
       kBlockUsesToRemember * static_cast<double>(ranges_.size() + 256) /
           (range.block_uses_ + 1)}));
  range.saved_ =
      kept * range.saved_ + static_cast<float>(range.new_saved_.exchange(0));
  range.wasted_ = kept * range.wasted_ + wasted;
  range.block_uses_ = kept * range.block_uses_ + uses;
  range.wasted_since_build_ += wasted;
}

// What one more bit for each entry of the range's filter takes.
double SeekPool::BytesPerBit(const SeekRange& range) const {
  const SeekFilter* const filter = range.filter_.load();
  return filter != nullptr ? static_cast<double>(HeapOf(filter)) /
                                 (kLeastBitsPerEntry + filter->precision())
                           : entries_per_key_ * range.keys_ / 8;
}

// A bit halves the waste on hashes, but takes only a few percent off it on
// paths. What the filter's bits have done so far tells which.
double SeekPool::HalvingsPerBit(const SeekRange& range) {
  constexpr double kSeeksToJudge = 16;
  const SeekFilter* const filter = range.filter_.load();
  if (filter == nullptr || range.wasted_ < kSeeksToJudge) return 1;
  return std::clamp(
      std::log2(1.0 + range.saved_ / range.wasted_) / (filter->precision() + 1),
      0.02, 1.0);
}

// -1 for no filter. Each change must pay clearly, and chance counts against it,
// so that a filter does not come and go.
int SeekPool::RightPrecision(const SeekRange& range) {
  if (is_random_) {
    return static_cast<int>(random_() % (SeekFilter::kMaxPrecision + 2)) - 1;
  }
  // In seeks, over the time that the range's counts cover.
  const double cost_per_byte = scarcity_ * prices_.reads_per_byte *
                               (range.block_uses_ + 1) / prices_.reads_per_seek;
  const SeekFilter* const filter = range.filter_.load();
  const auto bytes = static_cast<double>(HeapOf(filter));
  const int precision = filter != nullptr ? filter->precision() : -1;
  const double cost_per_bit = cost_per_byte * BytesPerBit(range);
  const double halvings = HalvingsPerBit(range);
  // Twice the share of the waste that one more bit would save: 1 on hashes, and
  // far less on paths.
  const double at_stake = 2 * (1 - std::exp2(-halvings));
  const int bits_that_pay = static_cast<int>(
      std::log2(std::max(at_stake * range.wasted_ / cost_per_bit, 1.0)) /
      halvings);

  if (filter == nullptr) {
    const int first = std::min(bits_that_pay, SeekFilter::kMaxPrecision);
    return range.wasted_ > 1.5 * cost_per_bit * (kLeastBitsPerEntry + first)
               ? first
               : -1;
  }
  if (range.saved_ + 3 < 0.7 * cost_per_byte * bytes) return -1;
  if (at_stake * range.wasted_ + 3 < 0.7 * cost_per_bit) return precision - 1;
  // More bits take a new build, so they must be many.
  const int most =
      std::min(precision + bits_that_pay, SeekFilter::kMaxPrecision);
  return most - precision < std::max(3, precision / 2) ? precision : most;
}

// Returns the bytes that it has thinned.
size_t SeekPool::Visit(SeekRange& range) {
  Learn(range);
  const SeekFilter* const filter = range.filter_.load();
  const int precision = filter != nullptr ? filter->precision() : -1;
  const int right = RightPrecision(range);
  const bool has_paid = range.wasted_since_build_ >=
                        (is_random_ ? 0
                                    : std::max(kLeastWastedSeeks,
                                               kSeeksPerBlock * range.blocks_) *
                                          (1 << 2 * range.builds_));
  range.wanted_precision_ =
      static_cast<int16_t>(right > precision && has_paid ? right : -1);
  if (right >= precision) return 0;

  const size_t bytes = filter->memory_bytes();
  std::unique_ptr<SeekFilter> thinner;
  if (right >= 0) {
    thinner = std::make_unique<SeekFilter>();
    if (!filter->Thin(right, thinner.get()).ok()) return 0;
    range.wasted_ =
        static_cast<float>(std::exp2(HalvingsPerBit(range))) * range.wasted_ +
        1;
  } else {
    range.wasted_ += std::exchange(range.saved_, 0.0F);
    range.wasted_since_build_ = 0;
  }
  Replace(range, std::move(thinner));
  return right >= 0 ? bytes : 0;
}

void SeekPool::Step(const Prices& prices, uint64_t block_uses) noexcept try {
  constexpr size_t kRangesPerStep = 32;
  if (!mutex_.TryLock()) return;
  const MutexLock lock(mutex_, std::adopt_lock);
  prices_ = prices;
  block_uses_ = block_uses;
  seeks_since_step_ = 0;
  // One filter to thin is enough for a step.
  for (size_t i = 0; i < std::min(kRangesPerStep, ranges_.size()); ++i) {
    if (++next_visit_ >= ranges_.size()) {
      next_visit_ = 0;
      scarcity_ = bytes_ > prices.most_bytes ? std::min(1.2 * scarcity_, 1e12)
                                             : std::max(0.99 * scarcity_, 1.0);
    }
    if (Visit(ranges_[next_visit_]) > 0) break;
  }
} catch (const std::bad_alloc&) {
  // The next step goes on.
}

// Spends the bytes again on a sample of the ranges, the best buys first.
double SeekPool::ShareSavedInTwice() const {
  constexpr size_t kSampledRanges = 64;
  const size_t stride = ranges_.size() / kSampledRanges + 1;
  // Each has the seeks that it saves per byte, and its bytes.
  std::vector<std::pair<double, double>> buys;
  double all_wasted = 0;
  for (size_t i = 0; i < ranges_.size(); i += stride) {
    const SeekRange& range = ranges_[i];
    const SeekFilter* const filter = range.filter_.load();
    double wasted = range.wasted_ / (range.block_uses_ + 1);
    all_wasted += wasted;
    const double kept = std::exp2(-HalvingsPerBit(range));
    for (int precision = filter != nullptr ? filter->precision() : -1;
         precision < SeekFilter::kMaxPrecision; ++precision) {
      const double bytes =
          BytesPerBit(range) * (precision < 0 ? kLeastBitsPerEntry : 1);
      buys.emplace_back(wasted * (1 - kept) / bytes, bytes);
      wasted *= kept;
    }
  }
  std::sort(buys.rbegin(), buys.rend());
  double left = static_cast<double>(bytes_) / static_cast<double>(stride);
  double saved = 0;
  for (const auto& [saved_per_byte, bytes] : buys) {
    saved += saved_per_byte * std::clamp(left, 0.0, bytes);
    left -= bytes;
  }
  return all_wasted > 0 ? saved / all_wasted : 0;
}

SeekPool::Totals SeekPool::totals() const {
  const MutexLock lock(mutex_);
  const double seeks = std::max(seeks_, 1.0);
  return {bytes_, static_cast<uint64_t>(seeks_), saved_ / seeks,
          wasted_ / seeks, (1 - ShareSavedInTwice()) * wasted_ / seeks};
}

}  // namespace bloomline::internal
