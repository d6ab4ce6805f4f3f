#ifndef BLOOMLINE_ROCKSDB_SRC_FAMILY_MODEL_H_
#define BLOOMLINE_ROCKSDB_SRC_FAMILY_MODEL_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "miss_map.h"
#include "sample_window.h"
#include "watch.h"

namespace bloomline::internal {

// The misses that a filter can expect, in three parts: those that were sampled,
// a guess that misses are uniform, and a guess "recalled" from the filter sizes
// that an earlier process chose. The guesses must be scaled by totals over all
// families, so use Prices::Misses() to add the parts up.
struct Demand {
  float sampled = 0;   // Misses per lookup.
  float uniform = 0;   // FileRange::covered_keys, weighted.
  float recalled = 0;  // The same, times the heat (see MissMap).
};

enum class Origin : uint8_t {
  kUnread,        // Not read yet, so its key count is a guess.
  kBudget,        // Written under this budget's spec.
  kEarlierBloom,  // Any other file, if its policy builds Bloom filters.
  kEarlierOther,
};

struct TableFile {
  double bits_per_key() const {
    return keys == 0 ? 0
                     : 8 * static_cast<double>(filter_bytes) /
                           static_cast<double>(keys);
  }

  uint64_t number = 0;
  uint64_t keys = 0;
  uint64_t filter_bytes = 0;
  Demand demand;
  int16_t level = 0;
  Origin origin = Origin::kUnread;
  bool is_in_last_run = false;
};

// A live file, with what is needed only while a model is made.
struct SurveyedFile {
  TableFile file;
  std::string_view smallest;
  std::string_view largest;
  bool is_being_compacted = false;
};

// A filter block about to be built: a file's whole filter, or one partition.
struct NewBlock {
  int level = 0;
  bool is_flush = false;
  bool is_bottommost = false;
  bool merges_whole_runs = false;  // As universal compaction does.
  bool is_never_merged = false;    // As under FIFO compaction.
  bool is_partition = false;

  std::string_view first_key;
  std::string_view last_key;
  double keys = 0;

  // The first key and the key count of the file so far, this block included.
  std::string_view first_key_of_file;
  double keys_of_file = 0;
};

// An immutable snapshot of one column family's live SST files, with the misses
// that they and any new file can expect.
class FamilyModel {
 public:
  struct Estimate {
    Demand demand;
    // The bits per key of what the block replaces, if that is known.
    std::optional<double> replaced_bits;
  };

  FamilyModel() = default;

  // `surveyed` has the deepest level first, and the oldest first in level 0.
  FamilyModel(std::shared_ptr<const Watch> watch,
              const std::vector<SurveyedFile>& surveyed,
              const std::shared_ptr<SampleWindow>& window,
              const FamilyModel& previous);

  // Empty if the block overlaps no cell (see KeyMap). This calls the
  // comparator, so the database must still be open.
  std::optional<Estimate> EstimateFor(const NewBlock& block) const;

  const std::vector<TableFile>& files() const { return files_; }  // By number.
  const TableFile* Find(uint64_t number) const;

  double keys() const { return keys_; }
  // The number of keys that a budget in bytes must leave room for.
  double KeysToPlanFor() const;
  bool is_being_compacted() const;
  bool has_ever_shrunk() const { return has_ever_shrunk_; }
  bool has_unread_files() const { return has_unread_files_; }
  bool ignores_key_order() const { return watch_ && !order_.is_known(); }

  // The mean heat (see MissMap) inferred from the filter sizes that the family
  // had when the database was opened. Empty if the budget had sized none.
  std::optional<double> RecalledHeat() const;

 private:
  void SetWeights(const SampleWindow& window);
  void Recall(const std::vector<SurveyedFile>& surveyed,
              const std::vector<FileRange>& ranges,
              const FamilyModel& previous);
  void NoteWhatCanBeReplaced(const std::vector<SurveyedFile>& surveyed,
                             const std::vector<FileRange>& ranges);
  double ExpectedSparseness(const NewBlock& block, CellSpan span) const;
  Demand DemandFor(const FileRange& range, const FamilySamples* samples) const;

  struct Filters {
    std::optional<double> BitsPerKey(CellSpan span) const;

    CellSums keys;
    CellSums bits;
  };

  std::shared_ptr<const Watch> watch_;
  KeyOrder order_;
  std::vector<TableFile> files_;
  double keys_ = 0;
  // The key count just before it last fell by over a tenth between two models.
  double keys_before_fall_ = 0;
  bool has_ever_shrunk_ = false;
  bool has_unread_files_ = true;
  // The sparseness (see KeyMap) of the newest file seen in level 0.
  double flush_sparseness_ = 0;

  // Weak, or each idle database would keep an old window in memory.
  std::weak_ptr<SampleWindow> window_;
  MissMap sampled_;
  std::shared_ptr<const MissMap> recalled_;  // May be null.
  double sample_weight_ = 0;
  double uniform_weight_ = 0;
  double recalled_weight_ = 0;

  Filters being_compacted_;
  Filters last_run_;
};

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_FAMILY_MODEL_H_
