#ifndef BLOOMLINE_ROCKSDB_SRC_MISS_MAP_H_
#define BLOOMLINE_ROCKSDB_SRC_MISS_MAP_H_

#include <array>
#include <optional>
#include <string_view>
#include <vector>

#include "key_map.h"
#include "sample_window.h"

namespace bloomline::internal {

// How a column family's misses are distributed over its key space. The "heat"
// of a range is its misses divided by the keys that all sorted runs have in it.
class MissMap {
 public:
  MissMap() = default;

  static MissMap FromSamples(KeyMap cells, KeyOrder order,
                             const FamilySamples& samples);

  // Infers heat from the bits per key that a budget once gave to `files`. Pass
  // 0 for a file that it did not size. Only the ratios between the resulting
  // heats mean anything. Empty if the budget sized no file.
  static std::optional<MissMap> FromSizes(
      KeyMap cells, const std::vector<FileRange>& files,
      const std::vector<double>& bits_per_key);

  const KeyMap& cells() const { return cells_; }

  // An empty span gets the mean of all cells.
  double Heat(CellSpan span, Run run) const;

 private:
  KeyMap cells_;
  std::array<CellSums, 2> misses_;  // By Run.
};

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_MISS_MAP_H_
