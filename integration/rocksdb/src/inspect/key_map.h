#ifndef BLOOMLINE_ROCKSDB_SRC_INSPECT_KEY_MAP_H_
#define BLOOMLINE_ROCKSDB_SRC_INSPECT_KEY_MAP_H_

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "inspect/key_order.h"

namespace bloomline::internal {

// A half-open range of cells. A cell is a slice of the key space: see KeyMap.
struct CellSpan {
  bool empty() const { return begin == end; }

  size_t begin = 0;
  size_t end = 0;
};

// A number for each cell, summed over any span in constant time.
class CellSums {
 public:
  CellSums() = default;
  explicit CellSums(const std::vector<double>& values);

  double Over(CellSpan span) const;

 private:
  std::vector<double> before_ = {0};
};

// The key range of a live SST file, without timestamps, and its key count.
struct FileRange {
  int level = 0;
  std::string_view smallest;
  std::string_view largest;
  double keys = 0;

  // KeyMap fills these in.
  CellSpan cells;
  bool is_in_last_run = false;
  // How many keys, from all sorted runs, lie in the file's range. If misses are
  // uniform, the file's misses are proportional to this.
  double covered_keys = 0;
};

// Estimates how many of a column family's keys lie in a range.
//
// A comparator cannot say how far apart two keys are, so ranges are measured in
// SST files. The files that overlap no deeper file form the last sorted run.
// The range of each, or of a group of them in a large family, is a "cell".
//
// A file's "sparseness" is the number of keys that all runs have in its range,
// divided by its own. A file that holds a tenth of them has a sparseness of 10.
class KeyMap {
 public:
  // `*files` has the deepest level first, and the oldest first within level 0.
  // Without a known order there is one cell, which every file touches.
  KeyMap(KeyOrder order, std::vector<FileRange>* files);

 private:
  size_t size() const { return bounds_.size() / 2; }
  std::string_view Smallest(size_t cell) const { return bounds_[2 * cell]; }
  std::string_view Largest(size_t cell) const { return bounds_[2 * cell + 1]; }

  CellSpan Touched(std::string_view smallest, std::string_view largest) const;

  // Counts the keys of all sorted runs together.
  double KeysIn(CellSpan span) const { return keys_.Over(span); }

  // Divides `amounts[i]` among the cells that `files[i]` touches, in proportion
  // to the last run's keys in each, and sums the result by cell.
  CellSums Spread(const std::vector<FileRange>& files,
                  const std::vector<double>& amounts) const;

  // The sparseness of a file that has `keys` keys and touches `span`. It is
  // `expected`, clamped to what the cells' key counts make possible.
  double Sparseness(CellSpan span, double keys, double expected) const;

  void DrawCells(std::vector<FileRange>& files);
  void MeasureCoverage(std::vector<FileRange>& files);
  double KeysInUnion(std::vector<CellSpan> spans) const;

  KeyOrder order_;
  std::vector<std::string> bounds_;  // Each cell's smallest and largest key.
  CellSums last_run_keys_;
  CellSums keys_;
};

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_INSPECT_KEY_MAP_H_
