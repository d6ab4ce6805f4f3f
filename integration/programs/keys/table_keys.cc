#include "keys/table.h"

namespace bloomline::internal {

void TakeKeys(const TableLayout& layout, const Row& row, FoundKeys* found) {
  const Cells& cells = row.cells;
  const size_t column = layout.column;
  const size_t width = WidthOf(cells);
  const bool is_comment = IsComment(row.text);
  const bool is_at_top = row.number <= layout.top_line;
  if (width == 0 || (is_comment && layout.is_hosts_file) ||
      (layout.has_header && row.number == layout.top_line)) {
    return;
  }
  const Line line = {found->Keep(row.text), row.number};

  // A cell too many or too few would move the key to another column. Only the
  // first column stays in place when a row is short.
  const auto fits = [&](const Cells& some, bool may_be_short = false) {
    return some.size() > column &&
           (layout.is_hosts_file ||
            (WidthOf(some) <= layout.most &&
             (some.size() >= layout.least || may_be_short)));
  };
  if (!fits(cells, column == 0 && layout.separator != kBlanks && !is_comment) ||
      (is_at_top && layout.has_header)) {
    if (is_comment || is_at_top) {
      // A title or a comment, unless it is a row that is out of shape.
      if (found->use() == KeyUse::kAdd && (width > 1 || column == 0))
        found->AddEach(cells, line);
      return;
    }
    throw BadInput(
        row.number,
        (cells.size() <= column ? "has no column " + std::to_string(column + 1)
                                : "has " + std::to_string(cells.size()) +
                                      " columns where the table has " +
                                      std::to_string(layout.most)) +
            "; give it each cell, quote those that hold a "
            "separator, or give --separator");
  }

  // Adds the cell that another way to cut the row would give.
  const auto add_other = [&](const Cells& other) {
    if (other.size() > column && !other[column].empty() &&
        other[column] != cells[column]) {
      found->Add(found->Keep(other[column]), line, KeyRole::kExtra);
    }
  };
  if (layout.may_be_list && !is_comment)
    add_other(CellsOf(row.text, kNoSeparator));
  // What looks like a hosts file may be a table with tabs.
  if (layout.is_hosts_file && width > 2) add_other(CellsOf(row.text, '\t'));
  // Two stray quotes make the rows between them look like one cell.
  const bool spans_lines = Contains(row.text, '\n');
  for (size_t at = 0, end = 0; spans_lines && end != line.text.npos;
       at = end + 1) {
    end = line.text.find('\n', at);
    const Cells hidden =
        CellsOf(line.text.substr(at, end - at), layout.separator);
    if (fits(hidden)) add_other(hidden);
  }

  const bool is_doubtful =
      is_comment || (is_at_top && HasOnlyWords(cells, "@./:"));
  // A hosts file may give one address several names.
  for (size_t i = column; i < (layout.is_hosts_file ? width : column + 1);
       ++i) {
    if (cells[i].empty()) continue;
    found->Add(found->Keep(cells[i]), line,
               is_doubtful ? KeyRole::kDoubtful : KeyRole::kCertain);
  }
}

}  // namespace bloomline::internal
