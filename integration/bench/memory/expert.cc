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

bool HasLessWork(const Expert& a, const Expert& b) {
  return a.outcome.work() < b.outcome.work();
}

// Every combination would be 720 trials. So this turns one knob at a time, for
// as long as that helps, from a setting that is good in most stores.
class ExpertSearch {
 public:
  explicit ExpertSearch(const Cell& cell) : quick_(cell.Quick()) {}

  // The best first.
  std::vector<Tuning> Run() {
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
    std::vector<Tuning> tunings;
    tunings.reserve(ranked.size());
    for (const Expert& it : ranked) tunings.push_back(it.tuning);
    return tunings;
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

// The most promising first.
std::vector<Tuning> CandidatesFor(const Cell& cell) {
  // A search writes dozens of stores, so a large one gets a model.
  constexpr uint64_t kMostKeys = 2'000'000;
  const StoreShape& shape = cell.shape();
  if (shape.keys <= kMostKeys) return ExpertSearch(cell).Run();
  StoreShelf model(StoreShape::InScale(shape.schema, kMostKeys, shape.folder));
  const Tuning best = ExpertSearch(cell.OnModel(model)).Run().front();
  // The model cannot show whether a large file's blocks fit in a shard.
  std::vector<Tuning> candidates(4, best);
  candidates[1].pins_all = candidates[3].pins_all = 1 - best.pins_all;
  candidates[2].partitions = candidates[3].partitions = Tuning::kIndexAndFilter;
  return candidates;
}

}  // namespace

Expert FindExpert(const Cell& cell) {
  constexpr size_t kFinalists = 3;
  std::vector<Expert> finalists;
  for (const Tuning& tuning : CandidatesFor(cell)) {
    const Outcome outcome = cell.Measure(tuning);
    if (outcome.fits) finalists.push_back({tuning, outcome});
    if (finalists.size() == kFinalists) break;
  }
  if (finalists.empty()) {
    throw std::runtime_error("no stock setting fits in this memory");
  }
  return *std::min_element(finalists.begin(), finalists.end(), HasLessWork);
}

}  // namespace bloomline::bench
