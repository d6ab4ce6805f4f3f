#include "miss_map.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "bloomline/internal/allocation_rule.h"

namespace bloomline::internal {
namespace {

// Two parts of the key space count as different if that makes their samples
// e^7, or a thousand, times as likely.
constexpr double kEvidenceToSplit = 7;

// One cell has too few samples for a reliable estimate. So this splits the key
// space only where the samples show a significant change, and gives all the
// cells of a piece the same heat.
std::vector<double> Smooth(const KeyMap& cells, const CellSums& counts) {
  const auto log_likelihood = [&](CellSpan span) {
    const double count = counts.Over(span);
    return count > 0 ? count * std::log(count / (cells.KeysIn(span) + 1)) : 0;
  };
  std::vector<double> smooth(cells.size());
  std::vector<CellSpan> pieces = {cells.all()};
  while (!pieces.empty()) {
    const CellSpan piece = pieces.back();
    pieces.pop_back();
    size_t best_cut = 0;
    double best = log_likelihood(piece) + kEvidenceToSplit;
    for (size_t cut = piece.begin + 1; cut < piece.end; ++cut) {
      const double likelihood =
          log_likelihood({piece.begin, cut}) + log_likelihood({cut, piece.end});
      if (likelihood > best) {
        best = likelihood;
        best_cut = cut;
      }
    }
    if (best_cut > 0) {
      pieces.push_back({piece.begin, best_cut});
      pieces.push_back({best_cut, piece.end});
      continue;
    }
    const double heat = counts.Over(piece) / std::max(cells.KeysIn(piece), 1.0);
    for (size_t cell = piece.begin; cell < piece.end; ++cell) {
      smooth[cell] = heat * cells.KeysIn({cell, cell + 1});
    }
  }
  return smooth;
}

// Where each cell's samples start, and where the last one's end. A sample that
// lies between two cells goes to the first.
std::vector<size_t> SampleBounds(const KeyMap& cells, KeyOrder order,
                                 const FamilySamples& samples) {
  std::vector<size_t> bounds(cells.size() + 1);
  if (!order.is_known() || cells.size() == 0) return bounds;
  for (size_t cell = 0; cell < cells.size(); ++cell) {
    bounds[cell] = samples.LowerBound(cells.Smallest(cell), order);
  }
  bounds.back() = samples.UpperBound(cells.Largest(cells.size() - 1), order);
  return bounds;
}

}  // namespace

MissMap MissMap::FromSamples(KeyMap cells, KeyOrder order,
                             const FamilySamples& samples) {
  const std::vector<size_t> bounds = SampleBounds(cells, order, samples);
  const double all_keys = std::max(cells.KeysIn(cells.all()), 1.0);
  MissMap map;
  for (const Run run : {Run::kUpper, Run::kLast}) {
    std::vector<double> counts(cells.size());
    for (size_t cell = 0; cell < cells.size(); ++cell) {
      counts[cell] =
          samples.MissesBetween(bounds[cell], bounds[cell + 1], run) +
          samples.UnplacedMisses(run) * cells.KeysIn({cell, cell + 1}) /
              all_keys;
    }
    map.misses_[static_cast<size_t>(run)] =
        CellSums(Smooth(cells, CellSums(counts)));
  }
  map.cells_ = std::move(cells);
  return map;
}

std::optional<MissMap> MissMap::FromSizes(
    KeyMap cells, const std::vector<FileRange>& files,
    const std::vector<double>& bits_per_key) {
  // Each cell takes one heat from its file in the last run, and one from its
  // deepest file in the upper runs, which tends to have the narrowest range.
  std::vector<double> upper(cells.size());
  std::vector<double> last(cells.size());
  double log_heat_sum = 0;
  double sized_keys = 0;
  for (size_t i = 0; i < files.size(); ++i) {
    const FileRange& file = files[i];
    if (bits_per_key[i] == 0 || file.keys == 0) continue;
    const double heat = std::exp2(std::min(bits_per_key[i], kMostBudgetBits) /
                                  kBitsPerHalving) *
                        file.keys / file.covered_keys;
    log_heat_sum += file.keys * std::log(heat);
    sized_keys += file.keys;
    std::vector<double>& heats = file.is_in_last_run ? last : upper;
    for (size_t cell = file.cells.begin; cell < file.cells.end; ++cell) {
      if (heats[cell] == 0) heats[cell] = heat;
    }
  }
  if (sized_keys == 0) return std::nullopt;

  const double usual_heat = std::exp(log_heat_sum / sized_keys);
  for (size_t cell = 0; cell < cells.size(); ++cell) {
    const double keys = cells.KeysIn({cell, cell + 1});
    last[cell] = keys * (last[cell] > 0 ? last[cell] : usual_heat);
    // A lookup that misses in the last run has missed in the upper runs first,
    // so they have at least as many misses.
    upper[cell] = std::max(keys * upper[cell], last[cell]);
  }
  MissMap map;
  map.misses_ = {CellSums(upper), CellSums(last)};
  map.cells_ = std::move(cells);
  return map;
}

double MissMap::Heat(CellSpan span, Run run) const {
  if (span.empty()) span = cells_.all();
  return misses_[static_cast<size_t>(run)].Over(span) /
         std::max(cells_.KeysIn(span), 1.0);
}

}  // namespace bloomline::internal
