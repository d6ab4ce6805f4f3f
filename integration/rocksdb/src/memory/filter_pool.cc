// A pool's limit, and the loading and shrinking of filters within it.

#include "memory/filter_pool.h"

#include <algorithm>
#include <cmath>
#include <new>

#include "memory/filter_sizes.h"
#include "memory/size_class.h"

namespace bloomline::internal {
namespace {

// The share of the limit by which the outputs of compactions may exceed it.
constexpr double kMostOverlap = 0.25;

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

uint64_t FilterPool::BookkeepingBytes() const {
  assert(used_ >= copied_bytes_);
  return used_ - copied_bytes_;
}

uint64_t FilterPool::LastingLimit() const {
  const uint64_t limit =
      std::min(allowance_.bytes + bytes_for_files_, ceiling_);
  if (!bits_per_key_) return limit;
  const double bits = std::max(*bits_per_key_, WantedFloor());
  return std::min(limit, BookkeepingBytes() + BytesAt(bits, loaded_keys_));
}

uint64_t FilterPool::Limit() const { return LastingLimit() + overlap_bytes_; }

// The limit wins over a floor that it cannot afford.
double FilterPool::Floor() const {
  const uint64_t bytes = Limit() - std::min(Limit(), BookkeepingBytes());
  return std::min(
      WantedFloor(),
      8 * static_cast<double>(bytes) /
          static_cast<double>((bits_per_key_ ? loaded_keys_ : keys()) + 1));
}

// New files or a new limit change every filter's right size. But files may come
// and go all the time, so the next pass waits for a few probes of each filter.
void FilterPool::NoteChange() noexcept {
  constexpr int64_t kProbesPerFilter = 16;
  const auto probes = kProbesPerFilter * static_cast<int64_t>(filters_.size());
  if (probes_until_pass_.load() > probes) probes_until_pass_ = probes;
  if (used_ > Limit()) is_due_ = true;
}

void FilterPool::SetRoom(const void* holder, std::optional<uint64_t> bytes) {
  const MutexLock lock(mutex_);
  if (bytes) {
    rooms_[holder] = *bytes;
  } else {
    rooms_.erase(holder);
  }
  ceiling_ = rooms_.empty() ? UINT64_MAX : 0;
  for (const auto& entry : rooms_) {
    ceiling_ += std::min(entry.second, UINT64_MAX - ceiling_);
  }
  if (used_ > Limit()) NoteChange();
}

void FilterPool::SetBitsPerKey(std::optional<double> bits) noexcept {
  const MutexLock lock(mutex_);
  if (std::exchange(bits_per_key_, bits) != bits) NoteChange();
}

void FilterPool::SetBytesForNow(double bytes) noexcept {
  const MutexLock lock(mutex_);
  if (loaded_keys_ == 0) return;
  bits_per_key_ = 8 * (bytes - static_cast<double>(BookkeepingBytes())) /
                  static_cast<double>(loaded_keys_);
  NoteChange();
}

void FilterPool::SetFloor(double bits) noexcept {
  const MutexLock lock(mutex_);
  if (std::exchange(floor_, bits) != bits) NoteChange();
}

void FilterPool::CountFile(FilterGroup& group, FileCount earlier,
                           FileCount now) noexcept {
  const MutexLock lock(mutex_);
  // A small excess often passes by itself, as the next file closes. If not, a
  // later step removes it.
  const auto excess = [this]() BLOOMLINE_REQUIRES(mutex_) {
    return static_cast<double>(used_) - 1.015 * static_cast<double>(Limit());
  };
  const double earlier_excess = std::max(excess(), 0.0);
  assert(keys() >= earlier.keys);
  keys_ += now.keys - earlier.keys;
  bytes_for_files_ +=
      allowance_.BytesForFile(now) - allowance_.BytesForFile(earlier);
  const uint64_t change = now.bookkeeping_bytes - earlier.bookkeeping_bytes;
  used_ += change;
  group.bytes += static_cast<int64_t>(change);
  if (now.keys < earlier.keys) {
    // The inputs of a compaction close in any order, so the overlap ends only
    // with the last.
    overlap_keys_ -= std::min(overlap_keys_, earlier.keys - now.keys);
    if (overlap_keys_ == 0) overlap_bytes_ = 0;
    // This caller pays only for the excess that it has caused.
    while (excess() > earlier_excess &&
           Shrink(FindVictim(nullptr), excess() - earlier_excess) > 0) {
    }
  }
  NoteChange();
}

void FilterPool::AddOverhead(int64_t bytes) noexcept {
  const MutexLock lock(mutex_);
  used_ += bytes;
  if (used_ > Limit()) is_due_ = true;
}

void FilterPool::ExpectReplacement(FilterGroup& group, FileCount added,
                                   Time now) noexcept {
  const MutexLock lock(mutex_);
  const auto keys = static_cast<double>(added.keys);
  group.prior.ChooseStart(keys, WorthOfABit(), lookups_.load());
  const double bits = ClampedBits(
      survey_.base + BonusFor(keys, ExpectedMisses(group, keys)), Floor());
  const uint64_t bytes = BytesAt(bits, added.keys) + added.bookkeeping_bytes;
  const uint64_t own_share = bits_per_key_ ? BytesAt(*bits_per_key_, added.keys)
                                           : allowance_.BytesForFile(added);
  if (overlap_keys_ == 0) overlap_start_ = now;
  overlap_keys_ += added.keys;
  overlap_bytes_ =
      std::min(overlap_bytes_ + bytes - std::min(bytes, own_share),
               static_cast<uint64_t>(kMostOverlap *
                                     static_cast<double>(LastingLimit())));
}

// `thin(bytes)` makes a copy of that size, up to `most_bytes`.
template <typename Thin>
bool FilterPool::Install(PooledFilter& filter, const FilterHistory& history,
                         size_t most_bytes, const Thin& thin) {
  if (filter.index_in_set_ == kNotInSet) {
    try {
      filters_.Add(filter);
    } catch (const std::bad_alloc&) {
      return false;
    }
    filter.history_ = history;
    loaded_keys_ += history.keys;
    filter.group_.prior.ChooseStart(history.keys, WorthOfABit(),
                                    lookups_.load());
  }
  // The answers so far must be judged by the rate of the copy that gave them.
  Learn(filter);
  filter.history_.avoidable_reads = history.avoidable_reads;

  const size_t bytes = MakeRoom(filter, most_bytes);
  const ThinFilter* const present = filter.copy_.load();
  if (present == nullptr || bytes > present->size()) {
    if (ThinFilter::Pointer copy = thin(bytes))
      Replace(filter, std::move(copy));
  }
  NoteChange();
  return filter.has_copy();
}

bool FilterPool::Load(PooledFilter& filter, std::string_view block,
                      uint32_t keys) noexcept {
  const MutexLock lock(mutex_);
  return Install(
      filter, {std::max(keys, 1U), static_cast<uint32_t>(block.size()), {}},
      block.size(),
      [block](size_t bytes) { return ThinFilter::From(block, bytes); });
}

bool FilterPool::Restore(PooledFilter& filter, Removed removed) noexcept {
  const MutexLock lock(mutex_);
  ThinFilter::Pointer& copy = removed.copy;
  return Install(filter, removed.history, copy->size(), [&](size_t bytes) {
    return bytes < copy->size() && copy->can_be_thinned() ? copy->Thinned(bytes)
                                                          : std::move(copy);
  });
}

FilterPool::Removed FilterPool::Remove(PooledFilter& filter) noexcept {
  const MutexLock lock(mutex_);
  if (filter.index_in_set_ == kNotInSet) return {};
  // Under heavy writes, most files are replaced before they are well known.
  Learn(filter);
  if (filter.history_.misses.is_known(
          /*enough_exposure=*/1 /
          ExpectedMisses(filter.group_, filter.history_.keys))) {
    RecordInPrior(filter);
  }
  if (filter.state_ == PooledFilter::State::kAwaitingRoom) {
    awaiting_.erase(std::find(awaiting_.begin(), awaiting_.end(), &filter));
    if (awaiting_.empty()) awaited_bytes_ = 0;
  }
  filters_.Remove(filter);
  loaded_keys_ -= filter.history_.keys;
  return {Replace(filter, nullptr), filter.history_};
}

// Starting from the whole block, takes memory from `filter` or from another,
// whichever has the higher surplus, until all fit. Returns the size left to it.
size_t FilterPool::MakeRoom(const PooledFilter& filter, size_t most_bytes) {
  const uint32_t keys = filter.history_.keys;
  const size_t least = std::min(FloorBytes(filter), most_bytes);
  const size_t present = HeapBytesOf(filter.copy_.load());
  const double bonus = BonusFor(keys, Misses(filter));
  // A large excess, as after the ceiling has dropped, is left to later steps.
  constexpr uint64_t kMostExcessToRemove = 4096;
  const uint64_t goal =
      std::max(Limit(), used_ - std::min(used_, kMostExcessToRemove));
  for (size_t bytes = most_bytes;;) {
    const size_t filled = FillingSizeClass(bytes);
    const double needed = static_cast<double>(used_ - present + filled) -
                          static_cast<double>(goal);
    if (needed <= 0) return filled;

    const double bits = BitsPerKey(bytes, keys);
    Victim victim = FindVictim(&filter);
    victim.next_surplus = std::max(victim.next_surplus, bits - bonus);
    // Near a tie, `filter` gives way, as that takes no copy.
    if ((bytes == least || victim.surplus > bits - bonus + kLeastCut) &&
        Shrink(victim, needed) > 0) {
      continue;
    }
    if (bytes == least) return bytes;
    const double lead =
        victim.filter != nullptr ? bits - bonus - victim.surplus : bits;
    // A size class may hide a small step, hence the last term.
    const auto cut =
        std::min<size_t>(BytesAt(std::max(lead, kLeastCut), keys),
                         std::max(static_cast<size_t>(needed), bytes / 256));
    bytes -= std::clamp<size_t>(cut, 1, bytes - least);
  }
}

size_t FilterPool::FloorBytes(const PooledFilter& filter) const {
  return BytesAt(Floor(), filter.history_.keys);
}

// Minus infinity for a filter that has nothing to give.
double FilterPool::Surplus(const PooledFilter& filter) const {
  const ThinFilter* const copy = filter.copy_.load(std::memory_order_relaxed);
  const uint32_t keys = filter.history_.keys;
  return copy != nullptr && copy->can_be_thinned() &&
                 copy->size() > FloorBytes(filter)
             ? BitsPerKey(copy->size(), keys) - BonusFor(keys, Misses(filter))
             : -HUGE_VAL;
}

// Looks at the roomiest filters of the last pass, and at a random sample for
// those that have come since. That takes constant time.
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

// Returns the bytes that it has copied: 0 if there is no victim, or no memory.
size_t FilterPool::Shrink(const Victim& victim, double needed_bytes) {
  if (victim.filter == nullptr) return 0;
  PooledFilter& filter = *victim.filter;
  const uint32_t keys = filter.history_.keys;
  const ThinFilter& copy = *filter.copy_.load();
  const double cut =
      std::clamp(8 * needed_bytes / keys, kLeastCut,
                 std::max(kEvenCut, victim.surplus - victim.next_surplus));
  const size_t bytes =
      std::clamp(BytesAt(BitsPerKey(copy.size(), keys) - cut, keys),
                 FloorBytes(filter), copy.size() - 1);
  // Filling the size class is free, unless that would undo the cut.
  const size_t filled = FillingSizeClass(bytes);
  ThinFilter::Pointer thinned =
      copy.Thinned(filled < copy.size() ? filled : bytes);
  if (thinned == nullptr) return 0;
  Learn(filter);
  return Replace(filter, std::move(thinned))->size();
}

// Works towards the limit, less what the awaiting filters lack. False if there
// is more to do.
bool FilterPool::ShrinkForAWhile() {
  // A step stops after about 50 microseconds, or after one larger filter.
  constexpr size_t kBytesPerStep = 128 << 10;
  constexpr size_t kBytesPerChoice = 8 << 10;
  for (size_t work = 0; used_ + awaited_bytes_ > Limit();) {
    if (work >= kBytesPerStep) return false;
    const Victim victim = FindVictim(nullptr);
    // A filter that has no more than its right size gives nothing to another.
    if (used_ <= Limit() && victim.surplus <= survey_.base) break;
    const size_t copied =
        Shrink(victim, static_cast<double>(used_ + awaited_bytes_ - Limit()));
    if (copied == 0) break;
    work += copied + kBytesPerChoice;
  }
  return true;
}

// Returns the earlier copy, once no probe is using it.
ThinFilter::Pointer FilterPool::Replace(PooledFilter& filter,
                                        ThinFilter::Pointer copy) {
  const bool may_be_probed = copy != nullptr;
  const size_t memory = HeapBytesOf(copy.get());
  copied_bytes_ += copy != nullptr ? copy->size() : 0;
  ThinFilter::Pointer earlier(filter.copy_.exchange(copy.release()));
  const size_t change = memory - HeapBytesOf(earlier.get());
  used_ += change;
  filter.group_.bytes += static_cast<int64_t>(change);
  if (earlier == nullptr) return earlier;
  copied_bytes_ -= earlier->size();
  if (may_be_probed) Prober::AwaitProbes();
  return earlier;
}

void FilterPool::CountReload(size_t bytes) noexcept {
  const MutexLock lock(mutex_);
  ++reloads_;
  reloaded_bytes_ += static_cast<double>(bytes);
}

FilterPool::Totals FilterPool::totals() const {
  const MutexLock lock(mutex_);
  // The first few lookups say little about a rate.
  constexpr double kLeastLookups = 1000;
  // Each reload had a lookup, although not every lookup is counted.
  const double lookups = std::max(
      {static_cast<double>(lookups_ - recent_since_), reloads_, kLeastLookups});
  return {LastingLimit(),
          used_,
          std::min(lookups_.load(), static_cast<uint64_t>(MostExposure())),
          other_wasted_reads_ / lookups,
          reloads_ / lookups,
          reloaded_bytes_ / lookups,
          WantedFloor(),
          (bits_per_key_ ? loaded_keys_ : keys()) == 0 ||
              Floor() >= 0.9 * allowance_.floor.value_or(kIdleBitsPerKey)};
}

}  // namespace bloomline::internal
