#include "keys/table_layout.h"

#include <arpa/inet.h>

#include <algorithm>
#include <charconv>
#include <clocale>
#include <cstdlib>
#include <cwctype>
#include <map>

#include "keys/bare_keys.h"
#include "keys/cell_splitter.h"

namespace bloomline::internal {
namespace {

// The head of a table, as one separator would cut it.
struct Reading {
  Reading(const std::vector<Line>& head, char its_separator)
      : separator(its_separator) {
    std::map<size_t, size_t> rows_by_width;
    for (const Line& line : head) {
      const size_t cells =
          rows.emplace_back(CellsOf(line.text, separator)).size();
      const size_t count = ++rows_by_width[cells];
      if (std::pair(count, cells) > std::pair(rows_of_width, width)) {
        rows_of_width = count;
        width = cells;
      }
      evident_rows += IsRowWith(separator, line.text) ? 1 : 0;
    }
  }

  bool is_evident() const { return evident_rows > rows.size() / 2; }

  char separator;
  std::vector<Cells> rows;
  size_t width = 1;  // The most common number of cells.
  size_t rows_of_width = 0;
  size_t evident_rows = 0;
};

[[noreturn]] void RefuseAsAmbiguous(const char* choices) {
  throw BadInput(0, std::string("it is unclear what parts the columns; give "
                                "--separator ") +
                        choices);
}

std::wstring Folded(std::string_view text) {
  static const locale_t unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  const locale_t earlier = uselocale(unicode);
  const std::string bytes(text);
  std::wstring folded(bytes.size(), L'\0');
  const size_t size =
      std::mbstowcs(folded.data(), bytes.c_str(), folded.size());
  folded.resize(size == SIZE_MAX ? 0 : size);
  for (wchar_t& letter : folded)
    letter = static_cast<wchar_t>(std::towlower(letter));
  uselocale(earlier);
  return folded;
}

std::optional<TableLayout> UnderName(const std::string& name,
                                     const std::vector<Line>& head,
                                     const Reading& reading) {
  const auto is_name = [&, folded = Folded(name)](const std::string& cell) {
    return cell == name || (!folded.empty() && Folded(cell) == folded);
  };
  // A title may hold the name too, but has fewer cells than the header.
  std::optional<TableLayout> layout;
  size_t most_named = 0;
  for (size_t row = 0; row < head.size(); ++row) {
    const Cells& cells = reading.rows[row];
    const auto cell = std::find_if(cells.begin(), cells.end(), is_name);
    if (cell == cells.end() || most_named > 1 || WidthOf(cells) <= most_named ||
        (reading.separator == kBlanks && cells.size() != reading.width)) {
      continue;
    }
    if (std::any_of(cell + 1, cells.end(), is_name)) {
      throw BadInput(head[row].number, "several columns are named '" + name +
                                           "'; give --column a number");
    }
    most_named = WidthOf(cells);
    layout = {reading.separator, static_cast<size_t>(cell - cells.begin()),
              cells.size(), head[row].number + 1};
  }
  return layout;
}

bool IsLikeAName(const std::string& cell) {
  return cell.find_first_of("0123456789@./:") == std::string::npos;
}

// To take a header for a row only adds a key, but the reverse would lose one.
// So a header must have words alone, over a column that has no such word.
TableLayout ByNumber(size_t column, const std::vector<Line>& head,
                     const Reading& reading) {
  TableLayout layout = {reading.separator, column, reading.width};
  const auto& rows = reading.rows;
  const auto first =
      std::find_if(rows.begin(), rows.end(), [&](const Cells& cells) {
        return WidthOf(cells) > std::max<size_t>(column, 1);
      });
  if (first == rows.end()) return layout;
  layout.width = std::max(layout.width, first->size());
  const bool is_header =
      first + 1 != rows.end() &&
      std::all_of(first->begin(), first->end(), IsLikeAName) &&
      std::none_of(first + 1, rows.end(), [&](const Cells& cells) {
        return column < cells.size() && !cells[column].empty() &&
               IsLikeAName(cells[column]);
      });
  if (is_header || column > 0) {
    layout.first_line = head[first - rows.begin()].number + (is_header ? 1 : 0);
  }
  return layout;
}

char FindSeparator(size_t column, const std::vector<Line>& head) {
  const Reading tabs(head, '\t');
  const Reading blanks(head, kBlanks);
  const Reading semicolons(head, ';');
  const Reading commas(head, ',');
  // A hosts file mixes tabs and spaces.
  const bool is_hosts_file = column == 1 && blanks.is_evident() &&
                             !blanks.rows.back().empty() &&
                             IsAddress(blanks.rows.back()[0]);
  if (is_hosts_file) return kBlanks;
  if (tabs.width > 1) return '\t';
  if (semicolons.width > 1 && commas.width > 1) {
    if (semicolons.rows_of_width == commas.rows_of_width) {
      RefuseAsAmbiguous("';' or ','");
    }
    return semicolons.rows_of_width > commas.rows_of_width ? ';' : ',';
  }
  for (const Reading* marks : {&semicolons, &commas}) {
    if (marks->width == 1) continue;
    // These may be URLs or names, with a comma in each.
    if (column == 0 && marks->evident_rows == 0)
      RefuseAsAmbiguous("',' or none");
    return marks->separator;
  }
  const Reading colons(head, ':');
  if (colons.is_evident()) return ':';
  if (blanks.is_evident() || (column > 0 && blanks.width > 1)) return kBlanks;
  if (column > 0 && colons.width > 1) return ':';
  // Full names look like this too.
  if (blanks.width > 1 && blanks.rows_of_width == head.size()) {
    RefuseAsAmbiguous("space or none");
  }
  for (const Reading* marks : {&tabs, &semicolons, &commas}) {
    if (marks->evident_rows > 0) return marks->separator;
  }
  return kNoSeparator;
}

}  // namespace

bool IsAddress(const std::string& cell) {
  in6_addr unused = {};
  return inet_pton(AF_INET, cell.c_str(), &unused) == 1 ||
         inet_pton(AF_INET6, cell.c_str(), &unused) == 1;
}

bool IsNoRow(std::string_view line) {
  line = Trimmed(line);
  return line.empty() || line == "#" || StartsWith(line, "# ") ||
         StartsWith(line, "##");
}

std::optional<TableLayout> FindLayout(const KeyOptions& options,
                                      const std::vector<Line>& head,
                                      bool is_all) {
  if (!is_all && (!options.separator || head.empty())) return std::nullopt;
  if (head.empty()) return TableLayout();
  const std::string& name = options.column;
  size_t number = 0;
  if (std::from_chars(name.data(), name.data() + name.size(), number).ptr ==
          name.data() + name.size() &&
      number > 0) {
    const char separator = options.separator ? *options.separator
                                             : FindSeparator(number - 1, head);
    return ByNumber(number - 1, head, Reading(head, separator));
  }

  if (options.separator) {
    const auto layout =
        UnderName(name, head, Reading(head, *options.separator));
    if (layout || !is_all) return layout;
  } else {
    for (const char separator : {'\t', ';', ',', kBlanks, ':', kNoSeparator}) {
      const auto layout = UnderName(name, head, Reading(head, separator));
      if (layout && (layout->width > 1 || separator == kNoSeparator))
        return layout;
    }
  }
  throw BadInput(0, "no header names the column '" + name + "'; it starts '" +
                        std::string(head[0].text.substr(0, 60)) +
                        "'. Give --column a number, or give --separator");
}

}  // namespace bloomline::internal
