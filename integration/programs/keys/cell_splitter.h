#ifndef BLOOMLINE_PROGRAMS_KEYS_CELL_SPLITTER_H_
#define BLOOMLINE_PROGRAMS_KEYS_CELL_SPLITTER_H_

#include <csv.h>

#include <string>
#include <string_view>
#include <vector>

namespace bloomline::internal {

using Cells = std::vector<std::string>;

// Cuts the rows of a table into cells, without their quotes and outer spaces.
class CellSplitter {
 public:
  // A strict one refuses a quote that neither opens nor closes a cell.
  explicit CellSplitter(char separator, bool is_strict = false);
  CellSplitter(const CellSplitter&) = delete;
  CellSplitter& operator=(const CellSplitter&) = delete;
  ~CellSplitter() { csv_free(&parser_); }

  // False if the row goes on in the next line, as a quote is open, or if it is
  // refused. `line` must not be blank, unless a quote is open.
  bool Feed(std::string_view line);

  // Of the row that was last fed.
  const Cells& cells() const { return cells_; }

 private:
  const char separator_;
  csv_parser parser_;
  bool is_row_complete_ = true;
  std::string line_;
  Cells cells_;
};

// The cells of one line on its own.
Cells CellsOf(std::string_view line, char separator);

// Their number, less the empty ones at the end.
size_t WidthOf(const Cells& cells);

}  // namespace bloomline::internal

#endif  // BLOOMLINE_PROGRAMS_KEYS_CELL_SPLITTER_H_
