#ifndef BLOOMLINE_PROGRAMS_KEYS_ROW_H_
#define BLOOMLINE_PROGRAMS_KEYS_ROW_H_

#include <string>
#include <string_view>
#include <vector>

#include "keys/text.h"

namespace bloomline::internal {

using Cells = std::vector<std::string>;

// A row of a table, cut into cells without their quotes and outer spaces. A
// cell is quoted only if a quote both opens and ends it. Any other quote is
// text, so it cannot hide a separator.
struct Row {
  // Starts anew with `line`, unless the row is open. Returns false if a quote
  // from an earlier line stops before its cell's end.
  bool Feed(const Line& line, char separator, bool may_stay_open = true);

  std::string text;
  uint64_t number = 0;  // Of its first line.
  Cells cells;
  bool is_open = false;  // A quoted cell goes on in the next line.
};

// The cells of one line on its own.
Cells CellsOf(std::string_view line, char separator);

// Their number, less the empty ones at the end.
size_t WidthOf(const Cells& cells);

}  // namespace bloomline::internal

#endif  // BLOOMLINE_PROGRAMS_KEYS_ROW_H_
