#include "keys/column_reader.h"

#include "keys/line_reader.h"
#include "keys/shapes.h"

namespace bloomline::internal {
namespace {

// The layout is judged by this many rows, or by this many lines if most are
// comments.
constexpr size_t kRowsInHead = 100;
constexpr size_t kLinesInHead = 10'000;

constexpr char kOpenQuote[] =
    "a quote is not closed; close it, or if it is text, double it and put its "
    "cell in quotes";

}  // namespace

void ColumnReader::Feed(const Line& line) {
  if (layout_) return Read(line);
  const bool is_blank = Trimmed(line.text).empty();
  if (is_blank && head_.empty()) return;
  head_.push_back({head_texts_.emplace_back(line.text), line.number});
  const bool is_row = !is_blank && !StartsWithHash(line.text);
  rows_in_head_ += is_row;
  const bool is_all =
      rows_in_head_ == kRowsInHead || head_.size() == kLinesInHead;
  if (is_all || (is_row && options_.separator)) ReadHead(is_all);
}

void ColumnReader::Finish() {
  if (!layout_) ReadHead(/*is_all=*/true);
  if (!row_.empty()) throw BadInput(row_line_, kOpenQuote);
}

void ColumnReader::ReadHead(bool is_all) {
  layout_ = FindLayout(options_, head_, is_all);
  if (!layout_) return;
  splitter_ = CellSplitter(layout_->separator);
  for (const Line& line : head_) Read(line);
}

void ColumnReader::Read(const Line& line) {
  if (!row_.empty()) {
    row_ += '\n';
  } else if (Trimmed(line.text).empty()) {
    return;
  } else {
    row_line_ = line.number;
  }
  row_ += line.text;
  const CellSplitter::State state = splitter_.Feed(line.text);
  if (state == CellSplitter::State::kBroken || row_.size() > kMaxLineBytes) {
    throw BadInput(row_line_, kOpenQuote);
  }
  if (state == CellSplitter::State::kInQuote) return;
  TakeKeys(splitter_.cells(),
           {found_->Keep(std::exchange(row_, {})), row_line_});
}

// A cell too many or too few would move the key to another column. Only the
// first column stays in place when a row is short.
bool ColumnReader::Fits(const Cells& cells) const {
  const bool may_be_short =
      layout_->column == 0 && layout_->separator != kBlanks;
  return cells.size() > layout_->column && WidthOf(cells) <= layout_->most &&
         (cells.size() >= layout_->least || may_be_short);
}

void ColumnReader::TakeKeys(const Cells& cells, const Line& row) {
  const TableLayout& layout = *layout_;
  const size_t width = WidthOf(cells);
  const bool is_comment = StartsWithHash(row.text);
  const bool is_at_top = row.number <= layout.top_line;
  const bool is_hosts_row = layout.column == 1 && layout.separator == kBlanks &&
                            width > 1 &&
                            IsAddress(cells[0].substr(is_comment ? 1 : 0));
  if (width == 0 || (is_hosts_row && is_comment) ||
      (layout.has_header && row.number == layout.top_line)) {
    return;
  }
  const bool is_prose = is_comment && layout.separator == kBlanks &&
                        cells[0].find_first_not_of('#') == std::string::npos;
  if (is_prose) return;
  if (!is_hosts_row && (!Fits(cells) || (is_at_top && layout.has_header) ||
                        (is_comment && cells.size() < layout.least))) {
    if (!is_comment && !is_at_top) {
      throw BadInput(row.number,
                     (cells.size() <= layout.column
                          ? "has no column " + std::to_string(layout.column + 1)
                          : "has " + std::to_string(cells.size()) +
                                " columns where the table has " +
                                std::to_string(layout.most)) +
                         "; give it each cell, quote those that hold a "
                         "separator, or give --separator");
    }
    // A title or a comment, unless it is a row that is out of shape.
    if (width > 1 || layout.column == 0)
      found_->AddEachCell(row, layout.separator);
    return;
  }
  if (Contains(row.text, '\n')) TakeHiddenRows(row, cells[layout.column]);
  if (layout.may_be_list && width > 1 && !is_comment) {
    found_->Add(Trimmed(row.text), row, KeyRole::kExtra);
  }
  const bool is_doubtful = is_comment || (is_at_top && HasOnlyWords(cells));
  // A hosts file may give one address several names.
  const size_t end = is_hosts_row ? width : layout.column + 1;
  for (size_t column = layout.column; column < end; ++column) {
    if (cells[column].empty()) continue;
    found_->Add(found_->Keep(cells[column]), row,
                is_doubtful ? KeyRole::kDoubtful : KeyRole::kCertain);
  }
}

// Two stray quotes make the rows between them look like one cell.
void ColumnReader::TakeHiddenRows(const Line& row, const std::string& key) {
  for (size_t at = 0, end = 0; end != row.text.npos; at = end + 1) {
    end = row.text.find('\n', at);
    const Cells cells =
        CellsOf(row.text.substr(at, end - at), layout_->separator);
    if (cells.size() >= layout_->least && Fits(cells) &&
        !cells[layout_->column].empty() && cells[layout_->column] != key) {
      found_->Add(found_->Keep(cells[layout_->column]), row, KeyRole::kExtra);
    }
  }
}

}  // namespace bloomline::internal
