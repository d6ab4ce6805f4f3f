#ifndef BLOOMLINE_PROGRAMS_KEYS_CELL_SPLITTER_H_
#define BLOOMLINE_PROGRAMS_KEYS_CELL_SPLITTER_H_

#include <string>
#include <string_view>
#include <vector>

namespace bloomline::internal {

using Cells = std::vector<std::string>;

// Cuts the rows of a table into cells, without their quotes and outer spaces.
// A cell is quoted only if a quote both opens and ends it. Any other quote is
// text, so it cannot hide a separator.
class CellSplitter {
 public:
  enum class State {
    kComplete,
    kInQuote,  // The row goes on in the next line.
    kBroken,   // A quote from an earlier line stops before its cell's end.
  };

  explicit CellSplitter(char separator) : separator_(separator) {}

  // If it `is_whole_row`, a quote that stays open is text.
  State Feed(std::string_view line, bool is_whole_row = false);

  // Of the row that was last fed.
  const Cells& cells() const { return cells_; }

 private:
  char separator_;
  State state_ = State::kComplete;
  Cells cells_;
};

// The cells of one line on its own.
Cells CellsOf(std::string_view line, char separator);

// Their number, less the empty ones at the end.
size_t WidthOf(const Cells& cells);

}  // namespace bloomline::internal

#endif  // BLOOMLINE_PROGRAMS_KEYS_CELL_SPLITTER_H_
