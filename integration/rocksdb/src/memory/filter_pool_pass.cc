// How a pool learns its filters' misses, and decides which to read again.

#include <algorithm>
#include <cmath>
#include <new>

#include "memory/filter_pool.h"
#include "memory/filter_sizes.h"
#include "memory/read_cost.h"

namespace bloomline::internal {
namespace {

// A visit takes as long as a few probes, so this many delay a lookup by a few
// microseconds.
constexpr size_t kVisitsPerStep = 32;

// These keep the passes under 1% of the lookups' time while nothing changes.
constexpr int64_t kLeastProbesPerPass = 1 << 16;
constexpr int64_t kProbesPerPassAndFilter = 512;
// Where many reads are wasted, small errors in the sizes are worth finding too.
constexpr float kProbesPerWastedRead = 256;

// A pass comes sooner once lookups have wasted this many reads, and one more
// for so many filters, beyond what the right sizes would waste with some slack.
constexpr float kLeastNeedlessReads = 12;
constexpr float kFiltersPerNeedlessRead = 32;
constexpr double kSlack = 1.1;

constexpr double kReadsPerLookupForFloor = 0.002;

constexpr uint64_t kLookupsPerIdleStep = 1024;

// An iterator can keep the inputs of a compaction open for any time.
constexpr std::chrono::seconds kLongestOverlap(1);

double RateAfter(double more_bits_per_key) {
  return std::exp2(-more_bits_per_key / kBitsPerHalving);
}

FilterDemand DemandOf(const FilterHistory& history, double misses) {
  return {static_cast<double>(history.keys), BonusFor(history.keys, misses),
          BitsPerKey(history.stored_bytes, history.keys)};
}

}  // namespace

// An update that another thread overwrites only delays a pass, or makes a
// report a little low.
void FilterPool::AddCounts(Prober& prober) noexcept {
  constexpr auto kRelaxed = std::memory_order_relaxed;
  // Time must pass even if one key is looked up over and over.
  const uint32_t lookups =
      std::max({std::exchange(prober.lookups, 0),
                std::exchange(prober.unseen_lookups, 0), 1U});
  const uint64_t earlier_lookups = lookups_.fetch_add(lookups, kRelaxed);
  if (const float reads = std::exchange(prober.other_wasted_reads, 0.0F);
      reads > 0) {
    other_wasted_reads_.store(other_wasted_reads_.load(kRelaxed) + reads,
                              kRelaxed);
  }
  const float wasted_reads = std::exchange(prober.wasted_reads, 0.0F);
  const int64_t probes =
      std::exchange(prober.probes, 0) +
      static_cast<int64_t>(kProbesPerWastedRead * wasted_reads);
  const float needless_reads =
      std::max(needless_reads_.load(kRelaxed) + wasted_reads -
                   static_cast<float>(lookups) * expected_waste_.load(kRelaxed),
               0.0F);
  needless_reads_.store(needless_reads, kRelaxed);
  if (probes_until_pass_.fetch_sub(probes, kRelaxed) <= probes ||
      needless_reads > most_needless_reads_.load(kRelaxed)) {
    RequestPass();
  } else if (earlier_lookups % kLookupsPerIdleStep + lookups >=
             kLookupsPerIdleStep) {
    is_due_ = true;
  }
}

void FilterPool::RequestPass() noexcept {
  probes_until_pass_.store(0, std::memory_order_relaxed);
  if (!is_due()) is_due_ = true;
}

// In lookups. That gives an average file a thousand misses to learn from.
double FilterPool::MostExposure() const {
  return 1024 * static_cast<double>(filters_.size() + 256);
}

double FilterPool::ExpectedMisses(const FilterGroup& group,
                                  double filter_keys) const {
  // Until the prior knows better, assume uniform misses in one sorted run.
  const double start = group.prior.start();
  return filter_keys *
         (start > 0 ? start : 1 / static_cast<double>(keys() + 1));
}

// Per lookup, as of the last Learn().
double FilterPool::Misses(const PooledFilter& filter) const {
  const FilterHistory& history = filter.history_;
  return history.misses.Estimate(ExpectedMisses(filter.group_, history.keys));
}

// The same, as if Learn() were called first. The filter must have a copy.
double FilterPool::MissesByNow(const PooledFilter& filter) const {
  const double expected = ExpectedMisses(filter.group_, filter.history_.keys);
  MissRate misses = filter.history_.misses;
  const uint32_t lookups =
      static_cast<uint32_t>(lookups_.load()) - filter.counted_at_;
  if (lookups > 0) {
    misses.Add(filter.absent_.load(),
               lookups * (1 - filter.copy_.load()->rate()), expected,
               MostExposure());
  }
  return misses.Estimate(expected);
}

// In reads saved per lookup. The allocation rule makes it the same in all
// filters.
double FilterPool::WorthOfABit() const {
  return RateAfter(survey_.base) * std::log(2.0) / kBitsPerHalving;
}

double FilterPool::RightBits(const PooledFilter& filter, double misses,
                             double base) const {
  const FilterDemand demand = DemandOf(filter.history_, misses);
  return std::min(ClampedBits(base + demand.bonus, Floor()), demand.most);
}

// In bits per key. The filter must have a copy.
double FilterPool::LackingBits(const PooledFilter& filter) const {
  return std::max(
      RightBits(filter, Misses(filter), survey_.base) -
          BitsPerKey(filter.copy_.load()->size(), filter.history_.keys),
      0.0);
}

// Takes in the filter's answers since the last call.
void FilterPool::Learn(PooledFilter& filter) {
  FilterHistory& history = filter.history_;
  const ThinFilter* const copy = filter.copy_.load(std::memory_order_relaxed);
  const auto now = static_cast<uint32_t>(lookups_.load());
  const uint32_t lookups = now - std::exchange(filter.counted_at_, now);
  if (copy == nullptr || lookups == 0) return;
  const double absent = filter.absent_.exchange(0, std::memory_order_relaxed);
  history.misses.Add(absent, lookups * (1 - copy->rate()),
                     ExpectedMisses(filter.group_, history.keys),
                     MostExposure());
  // By then a filter of average size would have taken a hundred misses.
  if (history.misses.is_known(/*enough_exposure=*/MostExposure() / 16)) {
    RecordInPrior(filter);
  }

  const double lacking = LackingBits(filter);
  if (lacking < 2 * kLeastCut) {
    history.avoidable_reads = 0;
    return;
  }
  const double wasted = absent * copy->rate() / (1 - copy->rate());
  // Unless memory is spare, other filters would have wasted more for lack of
  // it.
  const bool is_spare = used_ + BytesAt(lacking, history.keys) <= Limit();
  double lost = is_spare ? 0 : WorthOfABit() * lacking * history.keys * lookups;
  // A filter far under the floor may have no misses to pay for its reload, so
  // each lookup of the pool pays a little.
  if (BitsPerKey(copy->size(), history.keys) < Floor() - 1.5) {
    lost = -kReadsPerLookupForFloor * lookups * history.keys /
           static_cast<double>(loaded_keys_);
  }
  history.avoidable_reads =
      std::max(history.avoidable_reads +
                   static_cast<float>(wasted * (1 - RateAfter(lacking)) - lost),
               0.0F);
}

void FilterPool::RecordInPrior(PooledFilter& filter) {
  if (std::exchange(filter.is_in_prior_, true)) return;
  filter.group_.prior.Record(Misses(filter) / filter.history_.keys);
}

void FilterPool::Visit(PooledFilter& filter) {
  Learn(filter);
  const ThinFilter* const copy = filter.copy_.load(std::memory_order_relaxed);
  if (copy == nullptr) return;
  Pass& pass = *pass_;
  FilterHistory& history = filter.history_;
  const double misses = Misses(filter);
  pass.curve.Add(DemandOf(history, misses));
  pass.wasted_reads += WastedReads(*copy, misses);
  // Misses that are only expected must not hide real ones elsewhere.
  pass.least_wasted_reads +=
      history.misses.Observed() * copy->rate() * RateAfter(LackingBits(filter));

  const double surplus = Surplus(filter);
  if (pass.roomiest.size() < kCandidates ||
      surplus > pass.roomiest.begin()->first) {
    pass.roomiest.emplace(surplus, filter.index_in_set_);
    if (pass.roomiest.size() > kCandidates) {
      pass.roomiest.erase(pass.roomiest.begin());
    }
  }

  // The end of the pass goes over the awaiting filters, so they must be few.
  constexpr size_t kMostAwaiting = 256;
  if (history.avoidable_reads >= ReloadCost(history.stored_bytes) &&
      awaiting_.size() < kMostAwaiting) {
    awaiting_.push_back(&filter);
    if (!filter.Change(PooledFilter::State::kIdle,
                       PooledFilter::State::kAwaitingRoom)) {
      awaiting_.pop_back();
    }
  }
}

FilterPool::Survey FilterPool::SurveyOf(const Pass& pass) const {
  Survey survey = {
      pass.curve.Finish(WantedFloor(), static_cast<double>(BookkeepingBytes())),
      pass.wasted_reads};
  survey.base = survey.curve.BaseAt(static_cast<double>(Limit()));
  return survey;
}

void FilterPool::EndPass() {
  const double earlier_base = std::exchange(survey_, SurveyOf(*pass_)).base;
  roomiest_.clear();
  for (const auto& entry : pass_->roomiest) roomiest_.push_back(entry.second);
  awaited_bytes_ = 0;
  for (const PooledFilter* filter : awaiting_) {
    awaited_bytes_ += BytesAt(LackingBits(*filter), filter->history_.keys);
  }

  const auto filters = static_cast<int64_t>(filters_.size());
  probes_until_pass_ = kLeastProbesPerPass + kProbesPerPassAndFilter * filters;
  expected_waste_ = static_cast<float>(kSlack * pass_->least_wasted_reads);
  needless_reads_ = 0;
  most_needless_reads_ = kLeastNeedlessReads +
                         static_cast<float>(filters) / kFiltersPerNeedlessRead;
  pass_.reset();
  // This pass has judged the filters by a base that turned out wrong.
  if (std::abs(survey_.base - earlier_base) > kEvenCut) NoteChange();

  if (const uint64_t lookups = lookups_ - recent_since_;
      static_cast<double>(lookups) > MostExposure()) {
    reloads_ /= 2;
    reloaded_bytes_ /= 2;
    other_wasted_reads_ = other_wasted_reads_ / 2;
    recent_since_ += lookups / 2;
  }
}

bool FilterPool::Step(Time now) noexcept try {
  if (!mutex_.TryLock()) return false;
  const MutexLock lock(mutex_, std::adopt_lock);
  if (now - overlap_start_ >= kLongestOverlap) {
    overlap_keys_ = overlap_bytes_ = 0;
  }

  if (!pass_ && probes_until_pass_.load() <= 0) {
    pass_.emplace(Pass()).filters_left = filters_.size();
  }
  bool has_ended_pass = false;
  if (pass_) {
    // From the back, as a removal moves the last filter forward. That one is
    // then visited twice, and no other is left out.
    size_t& left = pass_->filters_left;
    left = std::min(left, filters_.size());
    for (size_t i = 0; i < kVisitsPerStep && left > 0; ++i) {
      Visit(filters_[--left]);
    }
    has_ended_pass = left == 0;
    if (has_ended_pass) EndPass();
  }

  // Room is made before a reload, so that the lookup which reads the block does
  // not also wait for other filters to be copied.
  const bool has_room = ShrinkForAWhile();
  if (has_room && (!pass_ || awaited_bytes_ > 0)) {
    for (PooledFilter* filter : awaiting_) {
      filter->state_ = PooledFilter::State::kWanted;
    }
    awaiting_.clear();
    awaited_bytes_ = 0;
  }
  is_due_ = !has_room;
  return has_ended_pass;
} catch (const std::bad_alloc&) {
  return false;  // The next step goes on.
}

FilterPool::Survey FilterPool::last_survey() const {
  const MutexLock lock(mutex_);
  return survey_;
}

FilterPool::Survey FilterPool::SurveyNow() const {
  const MutexLock lock(mutex_);
  Pass pass;
  filters_.ForEach(mutex_, [&](const PooledFilter& filter) {
    mutex_.AssertHeld();
    if (!filter.has_copy()) return;
    const double misses = MissesByNow(filter);
    pass.curve.Add(DemandOf(filter.history_, misses));
    pass.wasted_reads += WastedReads(*filter.copy_.load(), misses);
  });
  return SurveyOf(pass);
}

FilterPool::Figures FilterPool::FiguresOf(const PooledFilter& filter,
                                          double base) const {
  const MutexLock lock(mutex_);
  const ThinFilter* const copy = filter.copy_.load();
  if (copy == nullptr) return {};
  const double misses = MissesByNow(filter);
  return {static_cast<double>(filter.history_.keys),
          static_cast<double>(copy->size()),
          RightBits(filter, misses, base),
          misses,
          copy->rate(),
          WastedReads(*copy, misses)};
}

}  // namespace bloomline::internal
