#include "inspect/key_map.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <utility>

namespace bloomline::internal {
namespace {

// These bound a map's memory, whatever the number of files or the keys' length.
constexpr double kMaxCells = 1024;
constexpr double kMaxBoundBytes = 128 << 10;

// The files that overlap none before them in `files`, in key order.
std::vector<FileRange*> LastRun(KeyOrder order, std::vector<FileRange>& files) {
  std::map<std::string_view, FileRange*, KeyOrder> by_largest(order);
  for (FileRange& file : files) {
    const auto next = by_largest.lower_bound(file.smallest);
    if (next == by_largest.end() ||
        order(file.largest, next->second->smallest)) {
      by_largest.emplace_hint(next, file.largest, &file);
    }
  }
  std::vector<FileRange*> run;
  run.reserve(by_largest.size());
  for (const auto& entry : by_largest) run.push_back(entry.second);
  return run;
}

// The first index below `count` for which `is_before` is false.
template <typename Predicate>
size_t FirstNot(size_t count, Predicate is_before) {
  size_t low = 0;
  while (low < count) {
    const size_t middle = (low + count) / 2;
    if (is_before(middle)) {
      low = middle + 1;
    } else {
      count = middle;
    }
  }
  return low;
}

}  // namespace

CellSums::CellSums(const std::vector<double>& values)
    : before_(values.size() + 1) {
  std::partial_sum(values.begin(), values.end(), before_.begin() + 1);
}

double CellSums::Over(CellSpan span) const {
  return std::max(before_[span.end] - before_[span.begin], 0.0);
}

KeyMap::KeyMap(KeyOrder order, std::vector<FileRange>* files) : order_(order) {
  if (files->empty()) return;
  DrawCells(*files);
  std::vector<double> keys;
  keys.reserve(files->size());
  for (FileRange& file : *files) {
    if (file.cells.empty()) file.cells = Touched(file.smallest, file.largest);
    keys.push_back(file.keys);
  }
  keys_ = Spread(*files, keys);
  MeasureCoverage(*files);
}

void KeyMap::DrawCells(std::vector<FileRange>& files) {
  if (!order_.is_known()) {
    const int deepest = files.front().level;
    for (FileRange& file : files) {
      file.is_in_last_run =
          deepest > 0 ? file.level == deepest : &file == &files.front();
    }
    bounds_.resize(2);
    last_run_keys_ = CellSums({1});
    return;
  }

  const std::vector<FileRange*> run = LastRun(order_, files);
  double bound_bytes = 0;
  for (const FileRange* file : run) {
    bound_bytes +=
        static_cast<double>(file->smallest.size() + file->largest.size());
  }
  const auto files_per_cell = static_cast<size_t>(
      std::ceil(std::max(static_cast<double>(run.size()) / kMaxCells,
                         bound_bytes / kMaxBoundBytes)));

  std::vector<double> keys;
  for (size_t i = 0; i < run.size(); ++i) {
    if (i % files_per_cell == 0) {
      bounds_.emplace_back(run[i]->smallest);
      bounds_.emplace_back(
          run[std::min(i + files_per_cell, run.size()) - 1]->largest);
      keys.push_back(0);
    }
    keys.back() += std::max(run[i]->keys, 1.0);
    run[i]->is_in_last_run = true;
    run[i]->cells = {keys.size() - 1, keys.size()};
  }
  last_run_keys_ = CellSums(keys);

  // Upper runs can reach beyond either end of the last one.
  for (const FileRange& file : files) {
    if (order_(file.smallest, bounds_.front())) bounds_.front() = file.smallest;
    if (order_(bounds_.back(), file.largest)) bounds_.back() = file.largest;
  }
}

CellSpan KeyMap::Touched(std::string_view smallest,
                         std::string_view largest) const {
  if (!order_.is_known()) return {0, size()};
  const size_t begin = FirstNot(
      size(), [&](size_t cell) { return order_(Largest(cell), smallest); });
  const size_t end = FirstNot(
      size(), [&](size_t cell) { return !order_(largest, Smallest(cell)); });
  return {begin, std::max(begin, end)};
}

// A file can touch every cell. To stay linear in files plus cells, record only
// where each file's density starts and ends, then sum in one pass.
CellSums KeyMap::Spread(const std::vector<FileRange>& files,
                        const std::vector<double>& amounts) const {
  std::vector<double> steps(size() + 1);
  for (size_t i = 0; i < files.size(); ++i) {
    const CellSpan span = files[i].cells;
    if (span.empty()) continue;
    const double density = amounts[i] / last_run_keys_.Over(span);
    steps[span.begin] += density;
    steps[span.end] -= density;
  }
  std::vector<double> values(size());
  double density = 0;
  for (size_t cell = 0; cell < size(); ++cell) {
    density += steps[cell];
    values[cell] = density * last_run_keys_.Over({cell, cell + 1});
  }
  return CellSums(values);
}

// A file's range includes at most all the cells that it touches, and at least
// those between the first and the last. Clamp `expected` to these bounds.
double KeyMap::Sparseness(CellSpan span, double keys, double expected) const {
  const double inner =
      span.end - span.begin > 2 ? KeysIn({span.begin + 1, span.end - 1}) : 0;
  keys = std::max(keys, 1.0);
  return std::max({std::min(expected, KeysIn(span) / keys), inner / keys, 1.0});
}

void KeyMap::MeasureCoverage(std::vector<FileRange>& files) {
  for (auto begin = files.begin(); begin != files.end();) {
    // Each file of level 0 is a sorted run by itself.
    const int level = begin->level;
    const auto end =
        level == 0 ? begin + 1
                   : std::find_if(begin, files.end(), [&](const FileRange& it) {
                       return it.level != level;
                     });
    double own_keys = 0;
    std::vector<CellSpan> spans;
    for (auto file = begin; file != end; ++file) {
      own_keys += file->keys;
      spans.push_back(file->cells);
    }
    const double expected =
        KeysInUnion(std::move(spans)) / std::max(own_keys, 1.0);
    for (; begin != end; ++begin) {
      // A file of the last run lies in one cell, and covers the same share of
      // that cell's keys as it has of the last run's keys there.
      const CellSpan span = begin->cells;
      begin->covered_keys =
          begin->keys * (begin->is_in_last_run && order_.is_known()
                             ? KeysIn(span) / last_run_keys_.Over(span)
                             : Sparseness(span, begin->keys, expected));
    }
  }
}

double KeyMap::KeysInUnion(std::vector<CellSpan> spans) const {
  std::sort(spans.begin(), spans.end(),
            [](CellSpan a, CellSpan b) { return a.begin < b.begin; });
  double keys = 0;
  size_t counted_until = 0;
  for (const CellSpan span : spans) {
    if (span.end <= counted_until) continue;
    keys += KeysIn({std::max(span.begin, counted_until), span.end});
    counted_until = span.end;
  }
  return keys;
}

}  // namespace bloomline::internal
