#include "family_model.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace bloomline::internal {
namespace {

// A key range without samples may still get a few misses, so this share of the
// lookups is added as misses spread evenly over all keys.
constexpr double kUniformShare = 0.002;

// Until there are samples, misses are guessed from the old files' filter sizes,
// or assumed to be uniform. The guess starts with the weight of
// kFirstGuessSamples samples, and has a quarter of that after kSamplesToFade.
constexpr double kFirstGuessSamples = 256;
constexpr double kSamplesToFade = 1024;

}  // namespace

FamilyModel::FamilyModel(std::shared_ptr<const Watch> watch,
                         const std::vector<SurveyedFile>& surveyed,
                         const std::shared_ptr<SampleWindow>& window,
                         const FamilyModel& previous)
    : watch_(std::move(watch)),
      order_(watch_->order()),
      has_unread_files_(false),
      window_(window) {
  std::vector<FileRange> ranges(surveyed.size());
  for (size_t i = 0; i < surveyed.size(); ++i) {
    const TableFile& file = surveyed[i].file;
    ranges[i].level = file.level;
    ranges[i].smallest = surveyed[i].smallest;
    ranges[i].largest = surveyed[i].largest;
    ranges[i].keys = static_cast<double>(file.keys);
    keys_ += ranges[i].keys;
    has_unread_files_ |= file.origin == Origin::kUnread;
  }
  has_ever_shrunk_ = previous.has_ever_shrunk_ ||
                     (!previous.has_unread_files_ && keys_ < previous.keys_);
  keys_before_fall_ =
      !previous.has_unread_files_ && keys_ < 0.9 * previous.keys_
          ? previous.keys_
          : previous.keys_before_fall_;
  // A family without files may have been dropped and its comparator destroyed,
  // so return before any keys are compared.
  if (surveyed.empty()) return;

  const FamilySamples& samples = window->Of(watch_->source, order_);
  sampled_ = MissMap::FromSamples(KeyMap(order_, &ranges), order_, samples);
  flush_sparseness_ = sampled_.cells().SparsenessAt(0);
  if (flush_sparseness_ == 0) flush_sparseness_ = previous.flush_sparseness_;
  Recall(surveyed, ranges, previous);
  SetWeights(*window);
  NoteWhatCanBeReplaced(surveyed, ranges);

  files_.reserve(surveyed.size());
  for (size_t i = 0; i < surveyed.size(); ++i) {
    TableFile& file = files_.emplace_back(surveyed[i].file);
    file.is_in_last_run = ranges[i].is_in_last_run;
    file.demand =
        DemandFor(ranges[i], watch_->has_partitions ? nullptr : &samples);
  }
  std::sort(files_.begin(), files_.end(),
            [](const TableFile& a, const TableFile& b) {
              return a.number < b.number;
            });
}

// Infers the misses that an earlier process saw from the filter sizes that it
// chose. This is redone only while `previous` has unread files, as it does at
// the start. Redoing it always would feed the budget's own guesses back into it
// through the new files.
void FamilyModel::Recall(const std::vector<SurveyedFile>& surveyed,
                         const std::vector<FileRange>& ranges,
                         const FamilyModel& previous) {
  if (!previous.has_unread_files_) {
    if (previous.order_.is_known() == order_.is_known()) {
      recalled_ = previous.recalled_;
    }
    return;
  }
  std::vector<double> bits_per_key;
  bits_per_key.reserve(surveyed.size());
  for (const SurveyedFile& it : surveyed) {
    bits_per_key.push_back(
        it.file.origin == Origin::kBudget ? it.file.bits_per_key() : 0);
  }
  if (auto map = MissMap::FromSizes(sampled_.cells(), ranges, bits_per_key)) {
    recalled_ = std::make_shared<const MissMap>(std::move(*map));
  }
}

// Weighs the samples against the guess. A family that joined late has no
// samples in the older part of the window and would seem to have few misses, so
// the guess fills in for that part.
void FamilyModel::SetWeights(const SampleWindow& window) {
  const auto watched = static_cast<double>(
      window.count() - std::min(window.count(), watch_->first_sample));
  const double unwatched = std::max(window.size() - watched, 0.0);
  const double first_guess =
      kFirstGuessSamples / std::pow(1 + watched / kSamplesToFade, 2);
  const double uniform = kUniformShare * window.size();

  sample_weight_ = 1 / (window.size() + uniform + first_guess);
  uniform_weight_ = uniform * sample_weight_;
  (recalled_ ? recalled_weight_ : uniform_weight_) +=
      (unwatched + first_guess) * sample_weight_;
}

void FamilyModel::NoteWhatCanBeReplaced(
    const std::vector<SurveyedFile>& surveyed,
    const std::vector<FileRange>& ranges) {
  const auto filters_where = [&](const auto& is_chosen) {
    std::vector<double> keys(surveyed.size());
    std::vector<double> bits(surveyed.size());
    for (size_t i = 0; i < surveyed.size(); ++i) {
      const TableFile& file = surveyed[i].file;
      if (file.origin != Origin::kBudget || !is_chosen(i)) continue;
      keys[i] = ranges[i].keys;
      bits[i] = 8 * static_cast<double>(file.filter_bytes);
    }
    return Filters{sampled_.cells().Spread(ranges, keys),
                   sampled_.cells().Spread(ranges, bits)};
  };
  being_compacted_ =
      filters_where([&](size_t i) { return surveyed[i].is_being_compacted; });
  last_run_ = filters_where([&](size_t i) { return ranges[i].is_in_last_run; });
}

std::optional<double> FamilyModel::Filters::BitsPerKey(CellSpan span) const {
  if (keys.Over(span) < 1) return std::nullopt;
  return bits.Over(span) / keys.Over(span);
}

Demand FamilyModel::DemandFor(const FileRange& range,
                              const FamilySamples* samples) const {
  const Run run = range.is_in_last_run ? Run::kLast : Run::kUpper;
  double misses = sampled_.Heat(range.cells, run) * range.covered_keys;
  if (samples != nullptr && order_.is_known()) {
    // Keep the estimate from the file's cells, but clamp it to about two
    // standard deviations around the misses sampled in the file's own key
    // range.
    const double count = samples->MissesBetween(
                             samples->LowerBound(range.smallest, order_),
                             samples->UpperBound(range.largest, order_), run) +
                         samples->UnplacedMisses(run) * range.covered_keys /
                             std::max(keys_, 1.0);
    const double margin = 2 * std::sqrt(count);
    misses = std::clamp(misses, count - margin, count + margin + 3);
  }

  Demand demand;
  demand.sampled = static_cast<float>(misses * sample_weight_);
  demand.uniform = static_cast<float>(range.covered_keys * uniform_weight_);
  if (recalled_) {
    const double heat = recalled_->Heat(
        recalled_->cells().Touched(range.smallest, range.largest), run);
    demand.recalled =
        static_cast<float>(range.covered_keys * heat * recalled_weight_);
  }
  return demand;
}

// Predicts the sparseness (see KeyMap) of the file that `block` belongs to.
// HUGE_VAL means that the file is assumed to span all of the cells it touches.
double FamilyModel::ExpectedSparseness(const NewBlock& block,
                                       CellSpan span) const {
  const KeyMap& cells = sampled_.cells();
  if (block.level == 0 && !block.is_partition) return HUGE_VAL;
  if (block.is_flush)
    return flush_sparseness_ > 0 ? flush_sparseness_ : HUGE_VAL;

  const double of_level = block.level > 0 ? cells.SparsenessAt(block.level) : 0;
  const double merged_keys = being_compacted_.keys.Over(span);
  if (merged_keys >= 1 && (block.merges_whole_runs || of_level == 0)) {
    return cells.KeysIn(span) / merged_keys;
  }
  if (of_level > 0) return of_level;
  return block.is_bottommost ? 1 : HUGE_VAL;
}

std::optional<FamilyModel::Estimate> FamilyModel::EstimateFor(
    const NewBlock& block) const {
  const KeyMap& cells = sampled_.cells();
  if (cells.size() == 0 || watch_->is_ordered != order_.is_known()) {
    return std::nullopt;
  }
  FileRange range;
  range.smallest = block.first_key;
  range.largest = block.last_key;
  range.cells = cells.Touched(range.smallest, range.largest);
  if (range.cells.empty()) return std::nullopt;
  range.is_in_last_run = block.is_bottommost;
  const CellSpan of_file =
      cells.Touched(block.first_key_of_file, block.last_key);
  range.covered_keys =
      block.keys * cells.Sparseness(of_file, block.keys_of_file,
                                    ExpectedSparseness(block, of_file));

  // Memory is planned for whole files. If each partition were sized by the
  // samples in its own range, they would not add up to the planned size. So
  // partitions use only the estimates for their cells.
  const std::shared_ptr<SampleWindow> window =
      block.is_partition ? nullptr : window_.lock();
  Estimate estimate;
  estimate.demand =
      DemandFor(range, window ? &window->Of(watch_->source, order_) : nullptr);
  estimate.replaced_bits = being_compacted_.BitsPerKey(range.cells);
  if (!estimate.replaced_bits && block.is_bottommost) {
    estimate.replaced_bits = last_run_.BitsPerKey(range.cells);
  }
  return estimate;
}

const TableFile* FamilyModel::Find(uint64_t number) const {
  const auto found = std::partition_point(
      files_.begin(), files_.end(),
      [number](const TableFile& file) { return file.number < number; });
  return found != files_.end() && found->number == number ? &*found : nullptr;
}

// Universal compaction does not rewrite its largest run while the others grow,
// so that run cannot give memory back and room must be reserved in advance.
// Plan for the key count to return to its last peak, or to double once it is
// 10% past that peak.
double FamilyModel::KeysToPlanFor() const {
  if (!watch_ || !watch_->is_universal) return keys_;
  return keys_ < 1.1 * keys_before_fall_ ? std::max(keys_, keys_before_fall_)
                                         : 2 * keys_;
}

bool FamilyModel::is_being_compacted() const {
  return being_compacted_.keys.Over(sampled_.cells().all()) >= 1;
}

std::optional<double> FamilyModel::RecalledHeat() const {
  if (!recalled_) return std::nullopt;
  return recalled_->Heat({}, Run::kUpper);
}

}  // namespace bloomline::internal
