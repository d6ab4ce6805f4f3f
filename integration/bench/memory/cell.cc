#include "memory/cell.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/engine.h"
#include "support/progress.h"

namespace bloomline::bench {
namespace {

// Whole filters that thrash are slow, and as sure of their count much sooner.
constexpr uint64_t kMostBytesPerPhase = uint64_t{512} << 20;

constexpr size_t kGetsOfABurst = 20'000;

}  // namespace

Cell Cell::Quick() const {
  Cell quick = *this;
  quick.lookups_ = lookups_ / 5 + 1;
  quick.least_phases_ = 1;
  return quick;
}

Cell Cell::OnModel(StoreShelf& model) const {
  const uint64_t keys = model.shape().keys;
  const double scale =
      static_cast<double>(keys) / static_cast<double>(shape().keys);
  const auto bytes =
      static_cast<size_t>(scale * static_cast<double>(memory_.bytes));
  return {model, mix_, {bytes, memory_.cache}, keys / 40, seed_};
}

Outcome Cell::Measure(const Tuning& tuning, const Mix* earlier_mix) const {
  ShowProgress(fmt::format("{} in {} KiB: {}", mix_.summary,
                           memory_.bytes >> 10, Describe(tuning, cache())));
  const OpenStore open(shelf_, tuning, memory_, mix_.extra);
  open.files().WatchOnlyThisThread();
  Random random(seed_);
  const bool is_burst = mix_.extra == Mix::kBurst;
  if (earlier_mix != nullptr) WarmUp(open, *earlier_mix, random);
  const Outcome warm = WarmUp(open, is_burst ? kAllPresent : mix_, random);
  if (!warm.fits) return warm;

  // Every tuning is measured on the same operations.
  random = Random(seed_, /*stream=*/1);
  if (!is_burst) return Count(open, mix_, lookups_, random);
  const Outcome before = Count(open, kAllPresent, lookups_, random);
  Outcome outcome = Count(open, mix_, kGetsOfABurst, random);
  outcome.earlier_reads = before.reads;
  return outcome;
}

// Until the cache has been filled four times over, as LZ4 halves a block.
Outcome Cell::WarmUp(const OpenStore& open, const Mix& mix,
                     Random& random) const {
  constexpr int kMostPhases = 10;
  const uint64_t goal = open.files().bytes() + 2 * memory_.bytes;
  Outcome last;
  for (int phase = 0; phase < least_phases_ ||
                      (phase < kMostPhases && open.files().bytes() < goal);
       ++phase) {
    last = Count(open, mix, lookups_, random);
  }
  return last;
}

Outcome Cell::Count(const OpenStore& open, const Mix& mix, size_t lookups,
                    Random& random) {
  const WatchedFiles& files = open.files();
  const uint64_t reads = files.reads();
  const uint64_t bytes = files.bytes();
  Outcome outcome;
  size_t done = 0;
  while (done < lookups && files.bytes() - bytes < kMostBytesPerPhase) {
    open.Read(mix, random);
    if (mix.extra == Mix::kWrites && done % 4 == 0) open.Overwrite(random);
    if (++done % 1000 != 0 && done < lookups) continue;
    // The tree then has the same shape whatever the threads' speed.
    if (mix.extra == Mix::kWrites) AwaitCompactions(open.db());
    outcome.fits = open.FitCache() < 0.02;
    const double mib = open.FilterMebibytes();
    outcome.least_filter_mib = std::min(outcome.least_filter_mib, mib);
    outcome.most_filter_mib = std::max(outcome.most_filter_mib, mib);
  }
  const auto count = static_cast<double>(done);
  outcome.reads = static_cast<double>(files.reads() - reads) / count;
  outcome.kib = static_cast<double>(files.bytes() - bytes) / 1024 / count;
  return outcome;
}

}  // namespace bloomline::bench
