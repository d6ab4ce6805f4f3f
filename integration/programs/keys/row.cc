#include "keys/row.h"

#include <utility>

#include "bloomline/internal/key_options.h"

namespace bloomline::internal {
namespace {

constexpr size_t kNowhere = std::string_view::npos;

// Appends quoted text from `at` on. Returns the place after its closing quote.
size_t Unquote(std::string_view line, size_t at, std::string* cell) {
  for (;; at += 2) {
    const size_t quote = line.find('"', at);
    *cell += line.substr(at, quote - at);
    if (quote == kNowhere) return kNowhere;
    at = quote;
    if (line.substr(at + 1, 1) != "\"") return at + 1;
    *cell += '"';
  }
}

}  // namespace

bool Row::Feed(const Line& line, char separator, bool may_stay_open) {
  bool goes_on = std::exchange(is_open, false);
  if (goes_on) {
    text += '\n';
    cells.back() += '\n';
  } else {
    text.clear();
    cells.clear();
    number = line.number;
  }
  text += line.text;
  const bool by_blanks = separator == kBlanks;
  const auto end_of_cell = [&](size_t at) {
    return by_blanks ? line.text.find_first_of(" \t", at)
                     : line.text.find(separator, at);
  };
  for (size_t at = 0, end = 0; end != kNowhere; at = end + 1, goes_on = false) {
    if (!goes_on) {
      at = line.text.find_first_not_of(separator == '\t' ? " " : " \t", at);
      // As in a hosts file, a remark may follow the cells.
      const bool is_over = at == kNowhere || line.text[at] == '#';
      if (by_blanks && is_over && !cells.empty()) break;
      cells.emplace_back();
      if (at == kNowhere) break;
    }
    std::string& cell = cells.back();
    if (goes_on || line.text[at] == '"') {
      const size_t after = Unquote(line.text, goes_on ? at : at + 1, &cell);
      is_open = after == kNowhere && may_stay_open && !by_blanks;
      if (is_open) break;
      end = end_of_cell(after);
      if (after != kNowhere &&
          Trimmed(line.text.substr(after, end - after)).empty()) {
        cell = std::string(Trimmed(cell));
        continue;
      }
      if (goes_on) return false;
    }
    end = end_of_cell(at);
    cell = Trimmed(line.text.substr(at, end - at));
  }
  return true;
}

Cells CellsOf(std::string_view line, char separator) {
  Row row;
  row.Feed({line, 0}, separator, /*may_stay_open=*/false);
  return std::move(row.cells);
}

size_t WidthOf(const Cells& cells) {
  size_t width = cells.size();
  while (width > 0 && cells[width - 1].empty()) --width;
  return width;
}

}  // namespace bloomline::internal
