#include "keys/column_reader.h"

#include <vector>

#include "keys/line_reader.h"

namespace bloomline::internal {
namespace {

// The layout is judged by this many rows.
constexpr size_t kRowsInHead = 100;

}  // namespace

void ColumnReader::Feed(const Line& line) {
  if (layout_) return Read(line);
  const bool is_row = !IsNoRow(line.text);
  if (is_row || !head_.empty()) head_.emplace_back(line.text, line.number);
  if (is_row && ++rows_in_head_ == kRowsInHead) ReadHead(/*is_all=*/true);
}

void ColumnReader::Finish(bool is_end) {
  if (!layout_) ReadHead(is_end);
  if (is_end && !row_.empty()) {
    throw BadInput(row_line_, "a quote is never closed");
  }
}

void ColumnReader::ReadHead(bool is_all) {
  std::vector<Line> rows;
  for (const auto& [text, number] : head_) {
    if (!IsNoRow(text)) rows.push_back({text, number});
  }
  layout_ = FindLayout(options_, rows, is_all);
  if (!layout_) return;
  splitter_.emplace(layout_->separator);
  for (const auto& [text, number] : std::exchange(head_, {}))
    Read({text, number});
}

void ColumnReader::Read(const Line& line) {
  const bool starts_row = row_.empty();
  if (starts_row) {
    if (line.number < layout_->first_line || IsNoRow(line.text)) return;
    // "#tag,12" may be a row, but "#0.0.0.0 name" is a comment.
    if (line.text[0] == '#' &&
        (CellsOf(line.text, layout_->separator).size() != layout_->width ||
         (layout_->separator == kBlanks && layout_->column > 0))) {
      return;
    }
    row_line_ = line.number;
  } else {
    row_ += '\n';
  }
  row_ += line.text;
  if (row_.size() > kMaxLineBytes) {
    throw BadInput(row_line_, "a quote is not closed within 16 MiB");
  }
  if (!splitter_->Feed(line.text)) return;
  // A stray quote would swallow the rows up to the next one.
  if (!starts_row && !CellSplitter(layout_->separator, true).Feed(row_)) {
    throw BadInput(row_line_, "a quote is not closed");
  }
  TakeKeys(splitter_->cells());
  row_.clear();
}

void ColumnReader::TakeKeys(const Cells& cells) {
  const size_t width = WidthOf(cells);
  if (width == 0) return;
  size_t end = layout_->column + 1;
  if (end == 2 && layout_->separator == kBlanks && IsAddress(cells[0])) {
    end = width;  // A hosts file may give one address several names.
  } else if (cells.size() < end) {
    throw BadInput(row_line_, "has no column " + std::to_string(end) +
                                  "; check --column, or give --separator");
  } else if (width > layout_->width ||
             (layout_->separator == kBlanks && width < layout_->width)) {
    // A separator within a cell would move the key to another column.
    throw BadInput(row_line_, "has " + std::to_string(width) +
                                  " columns where the table has " +
                                  std::to_string(layout_->width) +
                                  "; quote its cells, or give --separator");
  }
  for (size_t column = layout_->column; column < end; ++column) {
    if (Contains(cells[column], '\n')) {
      throw BadInput(row_line_,
                     "its key spans lines, as a quote is not closed");
    }
    if (!cells[column].empty())
      keys_.push_back({cells[column], row_, row_line_});
  }
}

}  // namespace bloomline::internal
