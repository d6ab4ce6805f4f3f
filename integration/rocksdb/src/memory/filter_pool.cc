#include "memory/filter_pool.h"

#include <algorithm>
#include <cmath>
#include <new>
#include <set>
#include <utility>
#include <vector>

#include "bloomline/internal/allocation_rule.h"
#include "memory/read_cost.h"
#include "memory/size_class.h"

namespace bloomline::internal {
namespace {

// Without a floor, an idle filter keeps this much. It then sees one miss in 80,
// which is enough to notice when lookups return.
constexpr double kIdleBitsPerKey = 1.0 / 32;

// In bits per key. A cut copies the whole filter, so it takes at least
// kLeastCut. Among equals it takes at most kEvenCut, which wastes 1% more reads
// than perfectly even sizes would.
constexpr double kLeastCut = 0.125;
constexpr double kEvenCut = 0.5;

// The filters that are compared to choose one for a cut, from each of two
// sources.
constexpr size_t kCandidates = 32;

// A reload reads the file's footer, and then the filter.
constexpr double kReadsPerReload = 2;

// The first few reloads say little about their rate.
constexpr double kLeastLookupsForReloads = 1000;

// The share of the limit by which the outputs of compactions may exceed it.
constexpr double kMostOverlap = 0.25;

// A rebalance takes as long as a few probes for each filter, and waking a
// thread as long as a thousand. These keep its cost under 1% while nothing
// changes.
constexpr int64_t kLeastProbesPerRebalance = 1 << 16;
constexpr int64_t kProbesPerRebalanceAndFilter = 512;
// Where many reads are wasted, small errors in the sizes are worth finding too.
constexpr float kProbesPerWastedRead = 256;

// It comes sooner once lookups have wasted this many reads, and one more for so
// many filters, beyond what the right sizes would waste with some slack.
constexpr float kLeastNeedlessReads = 12;
constexpr float kFiltersPerNeedlessRead = 32;
constexpr double kSlack = 1.1;

double BitsPerKey(size_t bytes, uint32_t keys) {
  return 8 * static_cast<double>(bytes) / keys;
}

size_t BytesAt(double bits_per_key, uint64_t keys) {
  return static_cast<size_t>(std::max(bits_per_key, 0.0) *
                             static_cast<double>(keys) / 8);
}

// The allocator rounds a copy up to a size class, all of which counts. Its
// header counts as its file's bookkeeping.
size_t HeapBytesOf(const ThinFilter* copy) {
  if (copy == nullptr) return 0;
  return AllocatedBytes(const_cast<ThinFilter*>(copy)) - sizeof(ThinFilter);
}

// The size of a copy that fills the size class of a copy of `bytes`.
size_t FillingSizeClass(size_t bytes) {
  return SizeClassOf(sizeof(ThinFilter) + bytes) - sizeof(ThinFilter);
}

}  // namespace

void PooledFilter::MayContainHashBatch(const uint64_t* hashes, size_t count,
                                       bool* answers) noexcept {
  std::fill_n(answers, count, true);
  Prober* const prober = Prober::OfThisThread();
  if (prober == nullptr) return;
  prober->Begin();
  const ThinFilter* const copy = copy_.load();
  if (copy != nullptr) copy->MayContainHashBatch(hashes, count, answers);
  const double rate = copy != nullptr ? copy->rate() : 0;
  prober->End();
  uint32_t absent = 0;
  for (size_t i = 0; i < count; ++i) {
    prober->NoteHashInBatch(hashes[i]);
    absent += !answers[i];
  }
  Count(*prober, static_cast<uint32_t>(count), absent, rate);
}

void FilterPool::AddCounts(Prober& prober) noexcept {
  constexpr auto kRelaxed = std::memory_order_relaxed;
  // Time must pass even if one key is looked up over and over.
  const uint32_t lookups = std::max(std::exchange(prober.lookups, 0), 1U);
  lookups_.fetch_add(lookups, kRelaxed);
  const float wasted_reads = std::exchange(prober.wasted_reads, 0.0F);
  const int64_t probes =
      std::exchange(prober.probes, 0) +
      static_cast<int64_t>(kProbesPerWastedRead * wasted_reads);
  // An update that another thread overwrites only delays the rebalance.
  const float needless_reads =
      std::max(needless_reads_.load(kRelaxed) + wasted_reads -
                   static_cast<float>(lookups) * expected_waste_.load(kRelaxed),
               0.0F);
  needless_reads_.store(needless_reads, kRelaxed);
  if (probes_left_.fetch_sub(probes, kRelaxed) <= probes ||
      needless_reads > most_needless_reads_.load(kRelaxed)) {
    RequestRebalance();
  }
}

void FilterPool::RequestRebalance() noexcept {
  if (!is_due_.load()) is_due_ = true;
  owner_.OnRebalanceDue();
}

void FilterPool::RebalanceIfDue() {
  if (is_due_.exchange(false)) Rebalance();
}

uint64_t FilterPool::LastingLimit() const {
  const uint64_t limit =
      std::min(allowance_.bytes + bytes_for_files_, ceiling_);
  if (!bits_per_key_) return limit;
  const double bits =
      std::max(*bits_per_key_, allowance_.floor.value_or(kIdleBitsPerKey));
  return std::min(limit, BookkeepingBytes() + BytesAt(bits, loaded_keys_));
}

double FilterPool::BitsForCopies() const {
  return 8 * std::max(static_cast<double>(Limit()) -
                          static_cast<double>(BookkeepingBytes()),
                      0.0);
}

// The limit wins over a floor that it cannot afford.
double FilterPool::Floor() const {
  const uint64_t keys = bits_per_key_ ? loaded_keys_ : keys_;
  return std::min(allowance_.floor.value_or(kIdleBitsPerKey),
                  BitsForCopies() / static_cast<double>(keys + 1));
}

size_t FilterPool::FloorBytes(const PooledFilter& filter) const {
  return BytesAt(Floor(), filter.keys_);
}

// In lookups. That gives an average file a thousand misses to learn from.
double FilterPool::MostExposure() const {
  return 1024 * static_cast<double>(filters_.size() + 256);
}

double FilterPool::ExpectedMisses(const Cohort& cohort, double keys) const {
  // Until the cohort knows better, assume uniform misses in one sorted run.
  return keys * (cohort.start() > 0 ? cohort.start()
                                    : 1 / static_cast<double>(keys_ + 1));
}

double FilterPool::Bonus(const PooledFilter& filter) const {
  return BonusFor(filter.keys_,
                  filter.misses_.Estimate(ExpectedMisses(filter)));
}

Claim FilterPool::ClaimOf(const PooledFilter& filter) const {
  return {static_cast<double>(filter.keys_), Bonus(filter),
          BitsPerKey(filter.stored_bytes_, filter.keys_)};
}

// In reads saved per lookup. The allocation rule makes it the same in all
// filters.
double FilterPool::WorthOfABit() const {
  return std::exp2(-base_ / kBitsPerHalving) * std::log(2.0) / kBitsPerHalving;
}

double FilterPool::RightBits(const PooledFilter& filter) const {
  return std::min(ClampedBits(base_ + Bonus(filter), Floor()),
                  BitsPerKey(filter.stored_bytes_, filter.keys_));
}

// Per lookup. A filter that is wider than it should be counts as it is.
double FilterPool::WasteAtRightSize(const PooledFilter& filter) const {
  const ThinFilter* const copy = filter.copy_.load(std::memory_order_relaxed);
  if (copy == nullptr) return 0;
  const double lacking =
      RightBits(filter) - BitsPerKey(copy->size(), filter.keys_);
  // Misses that are only expected must not hide real ones elsewhere.
  return filter.misses_.Observed() * copy->rate() *
         std::exp2(-std::max(lacking, 0.0) / kBitsPerHalving);
}

void FilterPool::CountFile(FileCount earlier, FileCount now) noexcept {
  const std::lock_guard lock(mutex_);
  const double earlier_excess = std::max(ExcessBytes(), 0.0);
  keys_ += now.keys - earlier.keys;
  bytes_for_files_ +=
      allowance_.BytesForFile(now) - allowance_.BytesForFile(earlier);
  used_ += now.bookkeeping_bytes - earlier.bookkeeping_bytes;
  if (now.keys >= earlier.keys) return;
  // The inputs of a compaction close in any order, so the overlap ends only
  // with the last.
  overlap_keys_ -= std::min(overlap_keys_, earlier.keys - now.keys);
  if (overlap_keys_ == 0) overlap_bytes_ = 0;
  // This caller pays only for the excess that it has caused.
  while (ExcessBytes() > earlier_excess &&
         CutOnce(ExcessBytes() - earlier_excess)) {
  }
}

void FilterPool::ExpectReplacement(FileCount added, Cohort& cohort) noexcept {
  const std::lock_guard lock(mutex_);
  const uint64_t keys = added.keys;
  const auto count = static_cast<double>(keys);
  cohort.Welcome(count, WorthOfABit(), lookups_.load());
  const double bits = ClampedBits(
      base_ + BonusFor(count, ExpectedMisses(cohort, count)), Floor());
  const uint64_t bytes =
      static_cast<uint64_t>(bits * count / 8) + added.bookkeeping_bytes;
  const uint64_t own_share = bits_per_key_ ? BytesAt(*bits_per_key_, keys)
                                           : allowance_.BytesForFile(added);
  if (overlap_keys_ == 0) overlap_start_ = Clock::now();
  overlap_keys_ += keys;
  overlap_bytes_ =
      std::min(overlap_bytes_ + bytes - std::min(bytes, own_share),
               static_cast<uint64_t>(kMostOverlap *
                                     static_cast<double>(LastingLimit())));
}

void FilterPool::EndOverlap(Clock::duration least_age) noexcept {
  const std::lock_guard lock(mutex_);
  if (Clock::now() - overlap_start_ < least_age) return;
  overlap_keys_ = overlap_bytes_ = 0;
  if (used_ > Limit()) RequestRebalance();
}

void FilterPool::SetCeiling(uint64_t bytes) noexcept {
  const std::lock_guard lock(mutex_);
  ceiling_ = bytes;
  if (used_ > Limit()) RequestRebalance();
}

void FilterPool::SetBitsPerKey(std::optional<double> bits) noexcept {
  const std::lock_guard lock(mutex_);
  if (std::exchange(bits_per_key_, bits) != bits) RequestRebalance();
}

void FilterPool::SetBytesForNow(double bytes) noexcept {
  const std::lock_guard lock(mutex_);
  if (loaded_keys_ == 0) return;
  bits_per_key_ = 8 * (bytes - static_cast<double>(BookkeepingBytes())) /
                  static_cast<double>(loaded_keys_);
  RequestRebalance();
}

void FilterPool::CountReload(size_t bytes) noexcept {
  const std::lock_guard lock(mutex_);
  ++reloads_;
  reloaded_bytes_ += static_cast<double>(bytes);
}

bool FilterPool::Load(PooledFilter& filter, std::string_view block,
                      uint32_t keys, size_t stored_bytes) noexcept try {
  const std::lock_guard lock(mutex_);
  if (filter.roster_index_ == Roster<PooledFilter>::kAbsent) {
    filters_.Add(filter);
    filter.keys_ = std::max(keys, 1U);
    loaded_keys_ += filter.keys_;
    filter.stored_bytes_ = static_cast<uint32_t>(stored_bytes);
    filter.cohort_.Welcome(filter.keys_, WorthOfABit(), lookups_.load());
  }
  // The answers so far must be judged by the rate of the copy that gave them.
  Learn(filter, lookups_.load(std::memory_order_relaxed));
  filter.regret_ = 0;

  const size_t bytes = MakeRoom(filter, block.size());
  const ThinFilter* const present = filter.copy_.load();
  if (present != nullptr && bytes <= present->size()) return true;
  ThinFilter::Pointer copy = ThinFilter::From(block, bytes);
  if (copy == nullptr) return present != nullptr;
  Replace(filter, std::move(copy));
  return true;
} catch (const std::bad_alloc&) {
  return false;
}

// Starting from the whole block, takes memory from `filter` or from another,
// whichever has the higher surplus, until all fit. Returns the size left to it.
size_t FilterPool::MakeRoom(const PooledFilter& filter, size_t most_bytes) {
  const size_t least = std::min(FloorBytes(filter), most_bytes);
  const size_t present = HeapBytesOf(filter.copy_.load());
  const double bonus = Bonus(filter);
  // A large excess, as after the ceiling has dropped, is left to Rebalance().
  constexpr uint64_t kMostExcessToRemove = 4096;
  const uint64_t goal =
      std::max(Limit(), used_ - std::min(used_, kMostExcessToRemove));
  for (size_t bytes = most_bytes;;) {
    const size_t filled = FillingSizeClass(bytes);
    const double needed = static_cast<double>(used_ - present + filled) -
                          static_cast<double>(goal);
    if (needed <= 0) return filled;

    const double bits = BitsPerKey(bytes, filter.keys_);
    Victim victim = FindVictim(&filter);
    victim.next_surplus = std::max(victim.next_surplus, bits - bonus);
    // Near a tie, `filter` gives way, as that takes no copy.
    if (victim.filter != nullptr &&
        (bytes == least || victim.surplus > bits - bonus + kLeastCut) &&
        Shrink(victim, needed)) {
      continue;
    }
    if (bytes == least) return bytes;
    const double lead =
        victim.filter != nullptr ? bits - bonus - victim.surplus : bits;
    // A size class may hide a small step, hence the last term.
    const auto cut =
        std::min<size_t>(BytesAt(std::max(lead, kLeastCut), filter.keys_),
                         std::max(static_cast<size_t>(needed), bytes / 256));
    bytes -= std::clamp<size_t>(cut, 1, bytes - least);
  }
}

// Minus infinity for a filter that has nothing to give.
double FilterPool::Surplus(const PooledFilter& filter) const {
  const ThinFilter* const copy = filter.copy_.load(std::memory_order_relaxed);
  return copy != nullptr && copy->can_be_thinned() &&
                 copy->size() > FloorBytes(filter)
             ? BitsPerKey(copy->size(), filter.keys_) - Bonus(filter)
             : -HUGE_VAL;
}

// Looks at the roomiest filters of the last rebalance, and at a random sample
// for those that have come since. That takes constant time.
FilterPool::Victim FilterPool::FindVictim(const PooledFilter* spared) {
  const bool sees_all = filters_.size() <= 2 * kCandidates;
  Victim best = {nullptr, -HUGE_VAL, -HUGE_VAL};
  for (size_t draw = 0; draw < std::min(filters_.size(), 2 * kCandidates);
       ++draw) {
    const size_t index = sees_all                  ? draw
                         : draw < roomiest_.size() ? roomiest_[draw]
                                                   : random_();
    PooledFilter& filter = filters_[index % filters_.size()];
    if (&filter == spared || &filter == best.filter) continue;
    const double surplus = Surplus(filter);
    best.next_surplus =
        std::max(best.next_surplus, std::min(surplus, best.surplus));
    if (surplus > best.surplus) best = {&filter, surplus, best.next_surplus};
  }
  return best;
}

// False if memory runs out.
bool FilterPool::Shrink(const Victim& victim, double needed_bytes) {
  PooledFilter& filter = *victim.filter;
  const ThinFilter& copy = *filter.copy_.load();
  const double cut =
      std::clamp(8 * needed_bytes / filter.keys_, kLeastCut,
                 std::max(kEvenCut, victim.surplus - victim.next_surplus));
  const size_t bytes = std::clamp(
      BytesAt(BitsPerKey(copy.size(), filter.keys_) - cut, filter.keys_),
      FloorBytes(filter), copy.size() - 1);
  // Filling the size class is free, unless that would undo the cut.
  const size_t filled = FillingSizeClass(bytes);
  ThinFilter::Pointer thinned =
      copy.Thinned(filled < copy.size() ? filled : bytes);
  if (thinned == nullptr) return false;
  Learn(filter, lookups_.load(std::memory_order_relaxed));
  Replace(filter, std::move(thinned));
  return true;
}

// A small excess often passes by itself, as the next file closes. If not, the
// next rebalance removes it.
double FilterPool::ExcessBytes() const {
  return static_cast<double>(used_) - 1.015 * static_cast<double>(Limit());
}

// False if no filter can shrink.
bool FilterPool::CutOnce(double needed_bytes) {
  const Victim victim = FindVictim(nullptr);
  return victim.filter != nullptr && Shrink(victim, needed_bytes);
}

void FilterPool::Replace(PooledFilter& filter, ThinFilter::Pointer copy) {
  const size_t memory = HeapBytesOf(copy.get());
  copied_bytes_ += copy->size();
  const ThinFilter::Pointer earlier(filter.copy_.exchange(copy.release()));
  const size_t change = memory - HeapBytesOf(earlier.get());
  used_ += change;
  owner_.OnMemoryChange(filter, static_cast<int64_t>(change));
  if (earlier == nullptr) return;
  copied_bytes_ -= earlier->size();
  Prober::AwaitProbes();
}

ThinFilter::Pointer FilterPool::Remove(PooledFilter& filter,
                                       size_t* stored_bytes) noexcept {
  const std::lock_guard lock(mutex_);
  if (filter.roster_index_ == Roster<PooledFilter>::kAbsent) return nullptr;
  // Under heavy writes, most files are replaced before they are well known.
  Learn(filter, lookups_.load(std::memory_order_relaxed));
  if (filter.misses_.is_known(/*enough_exposure=*/1 / ExpectedMisses(filter))) {
    RecordInCohort(filter);
  }
  filters_.Remove(filter);
  loaded_keys_ -= filter.keys_;
  ThinFilter::Pointer copy(filter.copy_.exchange(nullptr));
  const size_t memory = HeapBytesOf(copy.get());
  used_ -= memory;
  copied_bytes_ -= copy != nullptr ? copy->size() : 0;
  owner_.OnMemoryChange(filter, -static_cast<int64_t>(memory));
  *stored_bytes = filter.stored_bytes_;
  return copy;
}

void FilterPool::Learn(PooledFilter& filter, uint64_t now) {
  const ThinFilter* const copy = filter.copy_.load(std::memory_order_relaxed);
  const uint32_t lookups =
      static_cast<uint32_t>(now) -
      std::exchange(filter.counted_at_, static_cast<uint32_t>(now));
  if (copy == nullptr || lookups == 0) return;
  const double absent = filter.absent_.exchange(0, std::memory_order_relaxed);
  const double exposure = lookups * (1 - copy->rate());
  filter.misses_.Add(absent, exposure, ExpectedMisses(filter), MostExposure());
  AddRegret(filter, absent / (1 - copy->rate()), lookups);
  // By then a filter of average size would have taken a hundred misses.
  if (filter.misses_.is_known(/*enough_exposure=*/MostExposure() / 16)) {
    RecordInCohort(filter);
  }
}

void FilterPool::RecordInCohort(PooledFilter& filter) {
  if (std::exchange(filter.is_recorded_, true)) return;
  filter.cohort_.Record(filter.misses_.Estimate(ExpectedMisses(filter)) /
                        filter.keys_);
}

void FilterPool::AddRegret(PooledFilter& filter, double misses,
                           double lookups) {
  const ThinFilter& copy = *filter.copy_.load(std::memory_order_relaxed);
  const double lacking =
      RightBits(filter) - BitsPerKey(copy.size(), filter.keys_);
  if (lacking < 2 * kLeastCut) {
    filter.regret_ = 0;
    return;
  }
  const double saved =
      misses * copy.rate() * (1 - std::exp2(-lacking / kBitsPerHalving));
  // Unless memory is spare, other filters would have wasted more for lack of
  // it.
  const bool is_spare = used_ + BytesAt(lacking, filter.keys_) <= Limit();
  const double lost =
      is_spare ? 0 : WorthOfABit() * lacking * filter.keys_ * lookups;
  filter.regret_ =
      std::max(filter.regret_ + static_cast<float>(saved - lost), 0.0F);
}

void FilterPool::Rebalance() {
  probes_left_ = kLeastProbesPerRebalance;
  needless_reads_ = 0;
  double least_waste = 0;
  std::vector<Claim> claims;
  std::set<std::pair<double, uint32_t>> roomiest;
  filters_.ForEach(mutex_, [&](PooledFilter& filter) {
    Learn(filter, lookups_.load(std::memory_order_relaxed));
    if (claims.empty()) claims.reserve(filters_.size());
    claims.push_back(ClaimOf(filter));
    least_waste += WasteAtRightSize(filter);
    const double surplus = Surplus(filter);
    if (roomiest.size() < kCandidates || surplus > roomiest.begin()->first) {
      roomiest.emplace(surplus, filter.roster_index_);
      if (roomiest.size() > kCandidates) roomiest.erase(roomiest.begin());
    }
    if (filter.regret_ >= kReadsPerReload &&
        filter.regret_ >=
            kReadsPerReload + static_cast<double>(owner_.ReloadBytes(
                                  filter, filter.stored_bytes_)) /
                                  kBytesPerRead) {
      filter.regret_ = 0;
      owner_.OnReloadDue(filter);
    }
  });
  probes_left_ +=
      kProbesPerRebalanceAndFilter * static_cast<int64_t>(claims.size());
  expected_waste_ = static_cast<float>(kSlack * least_waste);
  most_needless_reads_ =
      kLeastNeedlessReads +
      static_cast<float>(claims.size()) / kFiltersPerNeedlessRead;

  std::unique_lock lock(mutex_);
  const double bits = BitsForCopies();
  const double floor = Floor();
  lock.unlock();
  const double base = BaseThatFits(claims, bits, floor);
  lock.lock();
  base_ = base;
  if (const auto lookups = static_cast<double>(lookups_ - reloads_since_);
      lookups > MostExposure()) {
    reloads_ /= 2;
    reloaded_bytes_ /= 2;
    reloads_since_ += static_cast<uint64_t>(lookups / 2);
  }
  roomiest_.clear();
  for (const auto& entry : roomiest) roomiest_.push_back(entry.second);

  // One cut at a time, as a lower ceiling may take many.
  while (used_ > Limit() && CutOnce(static_cast<double>(used_ - Limit()))) {
    mutex_.LetWaitersIn();
  }
}

FilterPool::Totals FilterPool::totals() const {
  const std::lock_guard lock(mutex_);
  // Lookups in filters beside the pool are not counted, but each reload had
  // one.
  const double lookups =
      std::max({static_cast<double>(lookups_ - reloads_since_), reloads_,
                kLeastLookupsForReloads});
  return {LastingLimit(),
          used_,
          keys_,
          std::min(lookups_.load(), static_cast<uint64_t>(MostExposure())),
          reloads_ / lookups,
          reloaded_bytes_ / lookups,
          (bits_per_key_ ? loaded_keys_ : keys_) == 0 ||
              Floor() >= 0.9 * allowance_.floor.value_or(kIdleBitsPerKey)};
}

WasteCurve FilterPool::Waste() const {
  std::vector<Claim> claims;
  filters_.ForEach(mutex_, [&](const PooledFilter& filter) {
    claims.push_back(ClaimOf(filter));
  });
  std::unique_lock lock(mutex_);
  const auto fixed_bytes = static_cast<double>(BookkeepingBytes());
  lock.unlock();
  return {claims, allowance_.floor.value_or(kIdleBitsPerKey), fixed_bytes};
}

double FilterPool::WastedReads() const {
  double reads = 0;
  filters_.ForEach(mutex_, [&](const PooledFilter& filter) {
    if (const ThinFilter* const copy = filter.copy_.load()) {
      reads += filter.misses_.Estimate(ExpectedMisses(filter)) * copy->rate();
    }
  });
  return reads;
}

FilterPool::Figures FilterPool::FiguresOf(const PooledFilter& filter) const {
  const std::lock_guard lock(mutex_);
  const ThinFilter* const copy = filter.copy_.load();
  if (copy == nullptr) return {};
  const double misses = filter.misses_.Estimate(ExpectedMisses(filter));
  return {static_cast<double>(filter.keys_), static_cast<double>(copy->size()),
          RightBits(filter), misses, misses * copy->rate()};
}

}  // namespace bloomline::internal
