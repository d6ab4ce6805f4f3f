#include "memory/expert.h"

#include <algorithm>
#include <map>
#include <stdexcept>
#include <string>
#include <vector>

namespace bloomline::bench {
namespace {

struct Knob {
  int Tuning::*field;
  std::vector<int> values;
};

// Every combination would be 720 trials. So this turns one knob at a time, for
// as long as that helps, from a setting that is good in most stores.
class ExpertSearch {
 public:
  explicit ExpertSearch(const Cell& cell) : quick_(cell.Quick()) {}

  // The best first.
  std::vector<Expert> Run() {
    std::vector<Knob> knobs = {
        {&Tuning::last_bits, {0, 3, 6, 10, 14}},
        {&Tuning::upper_bits, {6, 10, 14, 20}},
        {&Tuning::partitions,
         {Tuning::kNone, Tuning::kIndex, Tuning::kIndexAndFilter}},
        {&Tuning::pins_all, {0, 1}},
        {&Tuning::index_restart_interval, {1, 16}}};
    if (quick_.cache() == CacheKind::kLru) {
      knobs.push_back({&Tuning::high_pri_percent, {50, 90, 97}});
    }
    for (bool has_improved = true; has_improved;) {
      has_improved = false;
      for (const Knob& knob : knobs) has_improved |= Turn(knob);
    }
    std::vector<Expert> ranked;
    ranked.reserve(tried_.size());
    for (const auto& entry : tried_) ranked.push_back(entry.second);
    std::sort(ranked.begin(), ranked.end(), HasLessWork);
    return ranked;
  }

  static bool HasLessWork(const Expert& a, const Expert& b) {
    return a.outcome.work() < b.outcome.work();
  }

 private:
  double WorkOf(const Tuning& tuning) {
    const auto [place, is_new] =
        tried_.try_emplace(Describe(tuning, quick_.cache()));
    if (is_new) place->second = {tuning, quick_.Measure(tuning)};
    return place->second.outcome.work();
  }

  bool Turn(const Knob& knob) {
    const int before = best_.*knob.field;
    for (const int value : knob.values) {
      Tuning next = best_;
      next.*knob.field = value;
      if (WorkOf(next) < WorkOf(best_)) best_ = next;
    }
    return best_.*knob.field != before;
  }

  const Cell quick_;
  Tuning best_ = {"",
                  /*last_bits=*/3,
                  /*upper_bits=*/10,
                  Tuning::kIndex,
                  /*index_restart_interval=*/16,
                  /*pins_all=*/0,
                  /*high_pri_percent=*/90};
  std::map<std::string, Expert> tried_;
};

}  // namespace

Expert FindExpert(const Cell& cell) {
  constexpr size_t kFinalists = 3;
  std::vector<Expert> finalists;
  for (const Expert& it : ExpertSearch(cell).Run()) {
    const Outcome outcome = cell.Measure(it.tuning);
    if (outcome.fits) finalists.push_back({it.tuning, outcome});
    if (finalists.size() == kFinalists) break;
  }
  if (finalists.empty()) {
    throw std::runtime_error("no stock setting fits in this memory");
  }
  return *std::min_element(finalists.begin(), finalists.end(),
                           ExpertSearch::HasLessWork);
}

Tuning FindExpertOnModel(const StoreShape& shape, const Mix& mix, Memory memory,
                         uint64_t seed) {
  const uint64_t keys = std::min(shape.keys, kMostKeysToSearch);
  StoreShelf model(StoreShape::InScale(shape.schema, keys, shape.folder));
  memory.bytes = static_cast<size_t>(static_cast<double>(memory.bytes) *
                                     static_cast<double>(keys) /
                                     static_cast<double>(shape.keys));
  return FindExpert({model, mix, memory, keys / 40, seed}).tuning;
}

}  // namespace bloomline::bench
