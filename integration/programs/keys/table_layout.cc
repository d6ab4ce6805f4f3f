#include "keys/table_layout.h"

#include <algorithm>
#include <charconv>
#include <clocale>
#include <cstdlib>
#include <cwctype>
#include <map>

#include "keys/shapes.h"

namespace bloomline::internal {
namespace {

struct Row {
  Cells cells;
  Line line;  // Its first.
};

// The head of a table, as one separator would cut it.
struct Reading {
  Reading(const std::vector<Line>& head, char its_separator)
      : separator(its_separator) {
    CellSplitter splitter(separator);
    std::vector<Row>* kind = nullptr;  // Null between rows.
    for (const Line& line : head) {
      if (kind == nullptr) {
        if (Trimmed(line.text).empty()) continue;
        kind = StartsWithHash(line.text) ? &comments : &rows;
        kind->push_back({{}, line});
      }
      const auto state = splitter.Feed(line.text);
      kind->back().cells = splitter.cells();
      if (state != CellSplitter::State::kInQuote) kind = nullptr;
    }
    std::map<size_t, size_t> rows_by_width;
    for (const auto& [cells, line] : rows.empty() ? comments : rows) {
      const size_t count = ++rows_by_width[cells.size()];
      if (std::pair(count, cells.size()) > std::pair(rows_of_width, width)) {
        rows_of_width = count;
        width = cells.size();
      }
    }
    for (const auto& [cells, line] : rows.empty() ? comments : rows) {
      // A mark that only some remarks have is no separator.
      const std::string_view text = Trimmed(line.text);
      evident_rows += EvidentSeparatorOf(
                          width > 1 ? text : WithoutRemark(text)) == separator;
    }
  }

  bool is_evident() const { return evident_rows > rows.size() / 2; }

  char separator;
  std::vector<Row> rows;
  std::vector<Row> comments;
  size_t width = 1;  // The most common number of cells.
  size_t rows_of_width = 0;
  size_t evident_rows = 0;
};

constexpr char kMarks[] = {'\t', '|', ';', ','};
// These are as likely to be part of a key.
constexpr char kRareMarks[] = {kBlanks, ':', '=', '^', '~', '\x01', '\x1F'};

[[noreturn]] void RefuseAsAmbiguous(char one, char other) {
  const auto name = [](char mark) {
    if (mark == kNoSeparator) return std::string("none");
    return mark == kBlanks ? "space" : std::string{'\'', mark, '\''};
  };
  throw BadInput(0, "it is unclear what parts the columns; give --separator " +
                        name(one) + " or " + name(other));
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

// A header is the first row that names the column, and only a title may stand
// before it. Or else a cell that happens to hold the name would pick the
// column.
std::optional<TableLayout> UnderName(const std::string& name,
                                     const Reading& reading) {
  const auto is_name = [&, folded = Folded(name)](const std::string& cell) {
    return cell == name || (!folded.empty() && Folded(cell) == folded);
  };
  std::optional<TableLayout> layout;
  const auto take = [&](const Cells& cells, uint64_t line) {
    const auto cell = std::find_if(cells.begin(), cells.end(), is_name);
    if (cell == cells.end() ||
        (reading.separator == kBlanks && cells.size() != reading.width)) {
      return;
    }
    if (std::any_of(cell + 1, cells.end(), is_name)) {
      throw BadInput(line, "several columns are named '" + name +
                               "'; give --column a number");
    }
    layout = {reading.separator,
              static_cast<size_t>(cell - cells.begin()),
              WidthOf(cells),
              cells.size(),
              line,
              true};
  };
  size_t title_width = 0;
  for (const auto& [cells, line] : reading.rows) {
    const size_t width = WidthOf(cells);
    if (width > 1
            ? title_width <= 1 || (title_width < width && HasOnlyWords(cells))
            : title_width <= 1 && !layout) {
      take(cells, line.number);
    }
    if (layout && layout->least > 1) {
      if (HasOnlyWords(cells)) return layout;
      break;
    }
    // A spreadsheet pads a title to the table's width, mostly with empty cells.
    const size_t empty = std::count(cells.begin(), cells.end(), "");
    title_width = std::max(title_width, 2 * empty >= cells.size()
                                            ? std::min<size_t>(width, 2)
                                            : cells.size());
  }
  // Some programs put "#" before the header.
  for (auto [cells, line] : reading.comments) {
    if (!reading.rows.empty() && line.number > reading.rows[0].line.number)
      break;
    const size_t start = line.text.find_first_not_of("# \t");
    if (start == line.text.npos) continue;
    cells = CellsOf(line.text.substr(start), reading.separator);
    if (cells.size() == reading.width && (!layout || layout->least > 1)) {
      take(cells, line.number);
    }
  }
  return layout;
}

TableLayout ByNumber(size_t column, const Reading& reading) {
  for (const auto& [cells, line] : reading.rows) {
    if (WidthOf(cells) > 1 && cells.size() >= reading.width) {
      return {reading.separator, column,
              std::max(reading.width, WidthOf(cells)), cells.size(),
              reading.width > 1 ? line.number : 0};
    }
  }
  return {reading.separator, column, reading.width, reading.width};
}

char FindSeparator(size_t column, const std::vector<Line>& head) {
  const Reading blanks(head, kBlanks);
  // A hosts file mixes tabs and spaces.
  if (column == 1 && blanks.is_evident() && !blanks.rows.empty() &&
      IsAddress(blanks.rows.back().cells[0])) {
    return kBlanks;
  }
  std::optional<Reading> best;
  char rival = kNoSeparator;
  char stray = kNoSeparator;
  for (const char mark : kMarks) {
    Reading reading(head, mark);
    if (reading.evident_rows > 0) stray = mark;
    if (reading.width == 1) continue;
    if (mark == '\t') return mark;
    if (!best || reading.rows_of_width > best->rows_of_width) {
      best = std::move(reading);
      rival = kNoSeparator;
    } else if (reading.rows_of_width == best->rows_of_width) {
      rival = mark;
    }
  }
  if (best) {
    // With no evidence, these may be URLs or names that each have a comma.
    const bool may_be_list = column == 0 && stray == kNoSeparator;
    if (!may_be_list && rival == kNoSeparator) return best->separator;
    RefuseAsAmbiguous(best->separator, may_be_list ? kNoSeparator : rival);
  }
  for (const char mark : kRareMarks) {
    const Reading reading(head, mark);
    if (reading.width == 1) continue;
    if (column > 0 || reading.is_evident()) return mark;
    const auto has_cells = [&](const Row& row) {
      return WidthOf(row.cells) == reading.width &&
             !Contains(row.line.text, "://");
    };
    if (!reading.rows.empty() &&
        std::all_of(reading.rows.begin(), reading.rows.end(), has_cells)) {
      RefuseAsAmbiguous(mark, kNoSeparator);
    }
  }
  return stray;
}

// Rules and markup have no columns, so their whole lines would become keys.
void RequireNoOtherFormat(const std::vector<Line>& head) {
  ShapeCheck shape(/*takes_tables=*/true);
  for (const Line& line : head) {
    if (const auto verdict = shape.Feed(line)) throw BadInput(*verdict);
  }
  if (const auto verdict = shape.Finish()) throw BadInput(*verdict);
}

}  // namespace

bool HasOnlyWords(const Cells& cells) {
  return std::all_of(cells.begin(), cells.end(), [](const std::string& cell) {
    return cell.find_first_of("0123456789@./:") == std::string::npos;
  });
}

std::optional<TableLayout> FindLayout(const KeyOptions& options,
                                      const std::vector<Line>& head,
                                      bool is_all) {
  if (head.empty()) return TableLayout();
  const std::string& name = options.column;
  size_t number = 0;
  const bool is_number =
      std::from_chars(name.data(), name.data() + name.size(), number).ptr ==
          name.data() + name.size() &&
      number > 0;
  if (options.separator) {
    const Reading reading(head, *options.separator);
    const auto layout =
        is_number ? ByNumber(number - 1, reading) : UnderName(name, reading);
    const bool is_settled =
        layout && (layout->least > std::max<size_t>(layout->column, 1) ||
                   layout->separator == kNoSeparator);
    if (!is_all && !is_settled) return std::nullopt;
    if (layout) return layout;
  } else if (is_number) {
    if (number == 1 && !options.format) RequireNoOtherFormat(head);
    const Reading reading(head, FindSeparator(number - 1, head));
    TableLayout layout = ByNumber(number - 1, reading);
    layout.may_be_list =
        number == 1 && (reading.width == 1 || reading.separator == kBlanks);
    return layout;
  } else {
    bool has_marks = false;
    for (const char mark : {'\t', '|', ';', ',', kBlanks, ':', kNoSeparator}) {
      const bool is_mark = Contains("\t|;,", mark);
      if (has_marks && !is_mark) break;
      const Reading reading(head, mark);
      const auto layout = UnderName(name, reading);
      if (layout && (layout->most > 1 || mark == kNoSeparator)) return layout;
      has_marks |= is_mark && reading.width > 1 && reading.is_evident();
    }
  }
  throw BadInput(0, "no header names the column '" + name + "'; it starts '" +
                        std::string(head[0].text.substr(0, 60)) +
                        "'. Give --column a number, or give --separator");
}

}  // namespace bloomline::internal
