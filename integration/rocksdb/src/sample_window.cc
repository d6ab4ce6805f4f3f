#include "sample_window.h"

#include <algorithm>

namespace bloomline::internal {
namespace {

void Add(const Misses& misses, Misses* sum) {
  sum->upper += misses.upper;
  sum->last += misses.last;
}

double In(Run run, const Misses& misses) {
  return run == Run::kUpper ? misses.upper : misses.last;
}

}  // namespace

size_t FamilySamples::LowerBound(std::string_view key, KeyOrder order) const {
  return std::partition_point(
             placed_.begin(), placed_.end(),
             [&](const Placed& sample) { return order(sample.key, key); }) -
         placed_.begin();
}

size_t FamilySamples::UpperBound(std::string_view key, KeyOrder order) const {
  return std::partition_point(
             placed_.begin(), placed_.end(),
             [&](const Placed& sample) { return !order(key, sample.key); }) -
         placed_.begin();
}

double FamilySamples::MissesBetween(size_t begin, size_t end, Run run) const {
  if (begin >= end) return 0;
  return In(run, placed_[end - 1].misses) -
         (begin == 0 ? 0 : In(run, placed_[begin - 1].misses));
}

double FamilySamples::UnplacedMisses(Run run) const {
  return In(run, unplaced_);
}

void FamilySamples::Sort(KeyOrder order) {
  if (!order.is_known()) {
    for (const Placed& sample : placed_) Add(sample.misses, &unplaced_);
    placed_ = {};
  }
  // Users can look up any bytes. Unlike std::sort(), this stays within bounds
  // if the comparator contradicts itself on some of them.
  std::stable_sort(placed_.begin(), placed_.end(),
                   [order](const Placed& a, const Placed& b) {
                     return order(a.key, b.key);
                   });
  for (size_t i = 1; i < placed_.size(); ++i) {
    Add(placed_[i - 1].misses, &placed_[i].misses);
  }
}

SampleWindow::SampleWindow(Sampler& sampler)
    : count_(sampler.count()), batches_(sampler.Recent()) {
  for (const auto& batch : batches_) {
    const char* key = batch->keys.data();
    for (const SampleBatch::Sample& sample : batch->samples) {
      FamilySamples& family = families_[sample.source];
      if (!sample.has_key) {
        Add(sample.misses, &family.unplaced_);
      } else if (sample.misses.upper > 0) {
        family.placed_.push_back({{key, sample.key_size}, sample.misses});
      }
      key += sample.key_size;
      ++size_;
    }
  }
}

const FamilySamples& SampleWindow::Of(uint32_t source, KeyOrder order) {
  const auto found = families_.find(source);
  if (found == families_.end()) return none_;
  FamilySamples& family = found->second;
  std::call_once(family.sorted_, [&] { family.Sort(order); });
  return family;
}

}  // namespace bloomline::internal
