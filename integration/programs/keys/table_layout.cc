#include <charconv>
#include <clocale>
#include <cstdlib>
#include <cwctype>
#include <map>

#include "keys/shapes.h"
#include "keys/table.h"

namespace bloomline::internal {
namespace {

// The head of a table, as one separator would cut it.
struct Reading {
  Reading(const Head& head, char its_separator) : separator(its_separator) {
    for (size_t i = 0; i < head.size(); ++i) {
      if (rows.empty() || !rows.back().is_open) {
        if (Trimmed(head[i]).empty()) continue;
        rows.emplace_back();
      }
      rows.back().Feed({head[i], i + 1}, separator);
    }
    // Comments count only if there is nothing else.
    const auto is_comment = [](const Row& row) { return IsComment(row.text); };
    const bool has_rows = !std::all_of(rows.begin(), rows.end(), is_comment);
    std::map<size_t, size_t> rows_by_width;
    for (const Row& row : rows) {
      if (has_rows && is_comment(row)) continue;
      ++counted;
      const size_t count = ++rows_by_width[row.cells.size()];
      if (std::pair(count, row.cells.size()) > std::pair(of_width, width)) {
        of_width = count;
        width = row.cells.size();
      }
    }
  }

  char separator;
  std::vector<Row> rows;
  size_t width = 1;     // The most common number of cells.
  size_t of_width = 0;  // How many rows have it.
  size_t counted = 0;
};

[[noreturn]] void RefuseAsAmbiguous(char one, char other) {
  const auto name = [](char mark) {
    if (mark == kNoSeparator) return std::string("none");
    return mark == kBlanks ? "space" : std::string{'\'', mark, '\''};
  };
  throw BadInput(0, "it is unclear what parts the columns; give --separator " +
                        name(one) + " or " + name(other));
}

std::wstring Folded(const std::string& text) {
  static const locale_t unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  const locale_t earlier = uselocale(unicode);
  std::wstring folded(text.size(), L'\0');
  const size_t size = std::mbstowcs(folded.data(), text.c_str(), folded.size());
  folded.resize(size == SIZE_MAX ? 0 : size);
  for (wchar_t& letter : folded)
    letter = static_cast<wchar_t>(std::towlower(letter));
  uselocale(earlier);
  return folded;
}

// Only a title or comments may stand above the header. Or else a cell that
// happens to hold the name would pick the column.
std::optional<TableLayout> UnderName(const std::string& name,
                                     const Reading& reading) {
  const auto is_name = [&, folded = Folded(name)](const std::string& cell) {
    return cell == name || (!folded.empty() && Folded(cell) == folded);
  };
  std::optional<TableLayout> layout;
  bool is_first = true;  // Of the lines with several cells.
  for (const Row& row : reading.rows) {
    // Some programs put "#" before the header.
    const bool is_comment = IsComment(row.text);
    Cells cells = row.cells;
    if (is_comment && cells[0] != name) {
      cells[0].erase(0, cells[0].find_first_not_of("# "));
      if (reading.separator == kBlanks && cells[0].empty())
        cells.erase(cells.begin());
    }
    if (cells.size() != reading.width &&
        (is_comment || reading.separator == kBlanks)) {
      continue;
    }
    const size_t width = WidthOf(cells);
    const auto cell = std::find_if(cells.begin(), cells.end(), is_name);
    if (cell != cells.end() && (width > 1 ? is_first || HasOnlyWords(cells, "@")
                                          : is_first && !layout)) {
      if (std::any_of(cell + 1, cells.end(), is_name)) {
        throw BadInput(row.number, "several columns are named '" + name +
                                       "'; give --column a number");
      }
      const size_t column = cell - cells.begin();
      layout = {reading.separator, column,     width,
                cells.size(),      row.number, true};
      // A title or a comment may hold the name too, so look on after those.
      if (width > 1 && !is_comment) break;
    }
    is_first &= width <= 1;
    // A spreadsheet pads a title to the table's width, mostly with empty cells.
    const size_t empty = std::count(cells.begin(), cells.end(), "");
    if (!is_comment && width > 1 && cells.size() >= reading.width &&
        2 * empty < cells.size())
      break;
  }
  return layout;
}

// The first row that has the common width sets that of the table.
TableLayout ByNumber(size_t column, const Reading& reading) {
  TableLayout layout = {reading.separator, column, reading.width,
                        reading.width};
  for (const Row& row : reading.rows) {
    const size_t width = WidthOf(row.cells);
    if (IsComment(row.text) || width <= 1 || row.cells.size() < reading.width)
      continue;
    layout.least = std::max(reading.width, width);
    layout.most = row.cells.size();
    layout.top_line = reading.width > 1 ? row.number : 0;
    break;
  }
  return layout;
}

// The likeliest marks come first. Among equals, the one that gives the most
// rows of one width wins.
char FindSeparator(size_t column, const Head& head, const Shape& shape) {
  if (column == 1 && shape.is_hosts_file) return kBlanks;  // It has tabs too.
  for (const std::string_view marks : {"\t", "|;,", " ", ":=^~\x01\x1F"}) {
    std::vector<Reading> cuts;
    for (const char mark : marks) {
      if (cuts.emplace_back(head, mark).width == 1) cuts.pop_back();
    }
    if (cuts.empty()) continue;
    std::stable_sort(cuts.begin(), cuts.end(), [](auto& one, auto& other) {
      return one.of_width > other.of_width;
    });
    const Reading& best = cuts[0];
    // A first column may as well be a list of names or URLs that hold the mark.
    if (column > 0 || marks == "\t" || Contains(marks, shape.separator)) {
      if (cuts.size() == 1 || cuts[1].of_width < best.of_width)
        return best.separator;
      RefuseAsAmbiguous(best.separator, cuts[1].separator);
    }
    if (Contains("|;,", best.separator) ||
        (best.of_width == best.counted &&
         !Contains(best.rows.back().text, "://"))) {
      RefuseAsAmbiguous(best.separator, kNoSeparator);
    }
  }
  return kNoSeparator;
}

}  // namespace

bool HasOnlyWords(const Cells& cells, const char* marks) {
  return std::all_of(cells.begin(), cells.end(), [&](const std::string& cell) {
    return !Contains("0123456789", cell[0]) &&
           cell.find_first_of(marks) == cell.npos;
  });
}

std::optional<TableLayout> FindLayout(const KeyOptions& options,
                                      const Head& head, bool is_all) {
  const Reading given(head, options.separator.value_or(kNoSeparator));
  if (given.rows.empty()) return TableLayout();
  const std::string& name = options.column;
  const char* const end = name.data() + name.size();
  size_t number = 0;
  if (std::from_chars(name.data(), end, number).ptr != end) number = 0;
  std::optional<TableLayout> layout;
  if (number > 0) {
    const Shape shape = ShapeOf(head, /*is_list=*/false);
    // Rules and markup have no columns, so their whole lines would become keys.
    if (number == 1 && !options.separator && !options.format &&
        shape.separator == kNoSeparator && shape.refusal) {
      throw BadInput(*shape.refusal);
    }
    const char separator = options.separator
                               ? *options.separator
                               : FindSeparator(number - 1, head, shape);
    layout = ByNumber(number - 1, Reading(head, separator));
    layout->may_be_list =
        number == 1 && separator == kBlanks && !options.separator;
    layout->is_hosts_file =
        number == 2 && separator == kBlanks && shape.is_hosts_file;
  } else if (options.separator) {
    layout = UnderName(name, given);
  } else {
    for (const char mark : {'\t', '|', ';', ',', kBlanks, ':', kNoSeparator}) {
      // "Email Address,Channel" names no column "email".
      if (mark == kBlanks &&
          Contains("|;,", ShapeOf(head, /*is_list=*/false).separator))
        break;
      layout = UnderName(name, Reading(head, mark));
      if (layout && layout->most > 1) break;
    }
  }
  // A title has too few cells to settle the layout.
  if (!is_all && options.separator != kNoSeparator &&
      (!layout || layout->least <= std::max<size_t>(layout->column, 1))) {
    return std::nullopt;
  }
  if (layout || !is_all) return layout;
  throw BadInput(0, "no header names the column '" + name + "'; it starts '" +
                        given.rows[0].text.substr(0, 60) +
                        "'. Give --column a number, or give --separator");
}

}  // namespace bloomline::internal
