#include "layouts/compact/sorted_rows.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "layouts/compact/chains.h"

namespace bloomline::internal::compact {

SortedRows::SortedRows(const HashStore& hashes, uint32_t buckets)
    : hashes_(hashes), buckets_(buckets) {}

void SortedRows::MoveTo(uint32_t first, uint32_t end) {
  window_ = uint64_t{first} * kCellsPerBucket;
  const uint64_t needed = uint64_t{end} * kCellsPerBucket;
  if (complete_cells_ >= needed) return;
  DropBeforeWindow();
  while (complete_cells_ < needed) SortNextPart();
  std::fill_n(&rows_[starts_.back()], kRowSlots, 0);
}

void SortedRows::DropBeforeWindow() {
  if (window_ == first_cell_) return;
  starts_.erase(starts_.begin(), starts_.begin() + static_cast<ptrdiff_t>(
                                                       window_ - first_cell_));
  const uint32_t dropped = starts_.front();
  std::memmove(&rows_[0], &rows_[dropped],
               (starts_.back() - dropped) * sizeof(Row));
  for (uint32_t& start : starts_) start -= dropped;
  first_cell_ = window_;
}

// A counting sort. Cells ascend with the hash, so a part can share only its
// first cell with earlier ones, and that cell's rows are the last held.
void SortedRows::SortNextPart() {
  const size_t part = next_part_++;
  const uint64_t buckets = buckets_;
  const uint64_t low = complete_cells_;
  uint64_t end_cell = (buckets + 1) * kCellsPerBucket;
  complete_cells_ = end_cell;
  if (next_part_ < hashes_.part_count()) {
    complete_cells_ = Cell(HashStore::FirstHashOfPart(next_part_), buckets);
    end_cell = complete_cells_ + 1;
  }

  uint32_t row_count = starts_.back();
  const size_t held_rows = row_count;
  starts_.resize(low - first_cell_ + 1);
  starts_.resize(end_cell - first_cell_ + 1, 0);
  // Counts, then where each cell's next row goes, and so at last its end.
  uint32_t* const cursors = &starts_[low - first_cell_ + 1];
  hashes_.ForEachRunOfPart(part, [=](const uint64_t* hashes, size_t count) {
    for (size_t i = 0; i < count; ++i)
      ++cursors[Cell(hashes[i], buckets) - low];
  });
  for (size_t i = 0; i < end_cell - low; ++i) {
    row_count += std::exchange(cursors[i], row_count);
  }

  Reserve(held_rows, size_t{row_count} + kRowSlots);
  Row* const rows = rows_.get();
  hashes_.ForEachRunOfPart(part, [=](const uint64_t* hashes, size_t count) {
    for (size_t i = 0; i < count; ++i) {
      rows[cursors[Cell(hashes[i], buckets) - low]++] = RowOf(hashes[i]);
    }
  });
}

void SortedRows::Reserve(size_t held, size_t wanted) {
  if (wanted <= capacity_) return;
  capacity_ = std::min(2 * wanted, hashes_.size() + kRowSlots);
  std::unique_ptr<Row[]> larger(new Row[capacity_]);
  std::copy_n(rows_.get(), held, larger.get());
  rows_ = std::move(larger);
}

}  // namespace bloomline::internal::compact
