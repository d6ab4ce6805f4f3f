#include "keys/cell_splitter.h"

#include "bloomline/internal/key_options.h"
#include "keys/text.h"

namespace bloomline::internal {
namespace {

// Appends quoted text from `at` on. Returns the place after its closing quote,
// or npos.
size_t Unquote(std::string_view line, size_t at, std::string* cell) {
  for (;; at += 2) {
    const size_t quote = line.find('"', at);
    *cell += line.substr(at, quote - at);
    if (quote == line.npos) return quote;
    at = quote;
    if (line.substr(at + 1, 1) != "\"") return at + 1;
    *cell += '"';
  }
}

}  // namespace

CellSplitter::State CellSplitter::Feed(std::string_view line,
                                       bool is_whole_row) {
  const bool by_blanks = separator_ == kBlanks;
  const auto end_of_cell = [&](size_t at) {
    return by_blanks ? line.find_first_of(" \t", at)
                     : line.find(separator_, at);
  };
  const char* const padding = separator_ == '\t' ? " " : " \t";
  bool goes_on = state_ == State::kInQuote;
  if (!goes_on) cells_.clear();
  for (size_t at = 0, end = 0; end != line.npos; at = end + 1) {
    if (!goes_on) {
      at = std::min(line.find_first_not_of(padding, at), line.size());
      // As in a hosts file, a comment may follow the cells.
      if (by_blanks && !cells_.empty() &&
          (at == line.size() || line[at] == '#')) {
        break;
      }
      cells_.emplace_back();
    }
    std::string& cell = cells_.back();
    bool is_quoted = goes_on || line.substr(at, 1) == "\"";
    if (is_quoted) {
      if (goes_on) cell += '\n';
      const size_t after = Unquote(line, goes_on ? at : at + 1, &cell);
      if (after == line.npos && !is_whole_row && !by_blanks) {
        return state_ = State::kInQuote;
      }
      end = end_of_cell(after);
      is_quoted = after != line.npos &&
                  Trimmed(line.substr(after, end - after)).empty();
      if (goes_on && !is_quoted) return state_ = State::kBroken;
    }
    if (!is_quoted) end = end_of_cell(at);
    cell = std::string(Trimmed(is_quoted ? cell : line.substr(at, end - at)));
    goes_on = false;
  }
  return state_ = State::kComplete;
}

Cells CellsOf(std::string_view line, char separator) {
  CellSplitter splitter(separator);
  splitter.Feed(line, /*is_whole_row=*/true);
  return splitter.cells();
}

size_t WidthOf(const Cells& cells) {
  size_t width = cells.size();
  while (width > 0 && cells[width - 1].empty()) --width;
  return width;
}

}  // namespace bloomline::internal
