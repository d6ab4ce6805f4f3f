#ifndef BLOOMLINE_LIB_LAYOUTS_COMPACT_SORTED_ROWS_H_
#define BLOOMLINE_LIB_LAYOUTS_COMPACT_SORTED_ROWS_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "layouts/compact/geometry.h"
#include "primitives/hash_store.h"

namespace bloomline::internal::compact {

// A window that slides over one layer's rows, sorted by cell. It sorts a part
// of the store at a time, so the rows are still in the cache when solved.
class SortedRows {
 public:
  SortedRows(const HashStore& hashes, uint32_t buckets);

  // Makes buckets [first, end) available, and lets earlier ones go. The bucket
  // after the layer's last is allowed, and empty.
  void MoveTo(uint32_t first, uint32_t end);

  // As struct Chains wants them, from bucket `first` on.
  const Row* rows() const { return rows_.get(); }
  const uint32_t* cell_starts() const {
    return &starts_[window_ - first_cell_];
  }

 private:
  void DropBeforeWindow();
  void SortNextPart();
  void Reserve(size_t held, size_t wanted);

  const HashStore& hashes_;
  const uint32_t buckets_;
  size_t next_part_ = 0;
  uint64_t window_ = 0;          // The first cell that the caller wants.
  uint64_t first_cell_ = 0;      // The first that is held.
  uint64_t complete_cells_ = 0;  // No later part adds to the cells before this.
  std::vector<uint32_t> starts_ = {0};  // And last, the number of rows.
  std::unique_ptr<Row[]> rows_;
  size_t capacity_ = 0;
};

}  // namespace bloomline::internal::compact

#endif  // BLOOMLINE_LIB_LAYOUTS_COMPACT_SORTED_ROWS_H_
