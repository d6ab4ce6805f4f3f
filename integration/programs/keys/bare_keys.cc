#include "keys/bare_keys.h"

#include <algorithm>
#include <regex>

#include "bloomline/internal/key_options.h"

namespace bloomline::internal {
namespace {

constexpr size_t kJudgedRows = 200;
// std::regex recurses for each byte.
constexpr size_t kJudgedBytes = 400;

constexpr char kIfIntended[] =
    ". If the lines are the keys as they stand, give --key-format lines";

struct Shape {
  std::regex pattern;
  const char* cause;
  char separator = kNoSeparator;
  bool needs_only_first_row = false;
};

// The first that fits names the cause. A separator within a URL's path, or the
// comma of "Lee, Ann", is no sign of a table.
const std::vector<Shape>& Shapes() {
  using std::regex;
  static const std::vector<Shape> shapes = {
      {regex(R"(^[\[{] *($|["{]|\[[^:]|\d+ *[,\]]))"),
       "this is JSON; take the keys out first, as with: jq -r '.[]'", 0, true},
      {regex(R"(^<(\?xml|!DOCTYPE|html|urlset|sitemapindex)|^<\w+>.*</\w+>)"),
       "this is XML or HTML; take the keys out first, as with xmllint --xpath",
       0, true},
      {regex(R"(^(@@)?\|\||^\[Adblock)"),
       "these are an ad blocker's rules; take the names out first, or use the "
       "list's hosts form with --column 2"},
      {regex(
           R"(^(\d+\.\d+\.\d+\.\d+|[\da-f]*:[\da-f]*:[\da-f:]*(%\w+)?)[ \t]+[^ \t#])"),
       "this is a hosts file; give --column 2", kBlanks},
      {regex("\t"), "this is a table with tabs; give --column NAME or NUMBER",
       '\t'},
      {regex(R"(^(?!\w+://[^/;]*/).*;|;$)"),
       "this is a table with semicolons; give --column NAME or NUMBER", ';'},
      {regex(R"(^(?!\w+://[^/,]*/|[^,\d@"]+(, [^,\d@"]+){1,2}$).*,|,$)"),
       "this is a table with commas; give --column NAME or NUMBER", ','},
      {regex(R"(^[\dA-Fa-f]{16,}:\d+$)"),
       "these are hashes with counts; give --column 1", ':'},
      {regex(R"(^\S+ +\d[\d.]*$|^\d+ +\S+$|\S  +\S)"),
       "this is a table with spaces; give --column NAME or NUMBER", kBlanks},
      {regex(R"(^".*"$)"), "the keys are in quotes; give --column 1"},
      {regex("^'.*'$"),
       "the keys are in single quotes; remove those first, as with: tr -d "
       "\\'"}};
  return shapes;
}

bool Fits(const Shape& shape, std::string_view row) {
  row = row.substr(0, kJudgedBytes);
  return std::regex_search(row.begin(), row.end(), shape.pattern);
}

// In UTF-8, the usual combining accents (U+0300 to U+033F) start with 0xCC.
bool HasDecomposedAccent(std::string_view text) {
  for (size_t i = 1; (i = text.find('\xCC', i)) != text.npos; ++i) {
    if (std::isalpha(static_cast<unsigned char>(text[i - 1]))) return true;
  }
  return false;
}

}  // namespace

void RequireTypable(const Line& key) {
  const auto refuse = [&key](const char* cause) {
    throw BadInput(key.number, cause + std::string(kIfIntended));
  };
  if (Trimmed(key.text).size() != key.text.size()) {
    refuse(
        "starts or ends in a space or tab; give --column 1 to trim the keys");
  }
  if (Contains(key.text, '\r')) {
    refuse("holds a CR that ends no line; convert with: tr '\\r' '\\n'");
  }
  if (IsAscii(key.text)) return;
  if (!IsUtf8(key.text)) {
    refuse(
        "is not UTF-8; convert it first, as with: iconv -f WINDOWS-1252 -t "
        "UTF-8");
  }
  if (HasDecomposedAccent(key.text)) {
    refuse(
        "has an accent apart from its letter (Unicode NFD), and would not "
        "match "
        "the same text as typed; convert it first, as with: uconv -x NFC");
  }
}

bool IsRowWith(char separator, std::string_view row) {
  return std::any_of(Shapes().begin(), Shapes().end(), [&](const Shape& shape) {
    return shape.separator == separator && Fits(shape, Trimmed(row));
  });
}

void ShapeCheck::RequireBareKeys(const std::vector<std::string_view>& lines) {
  if (rows_ >= kJudgedRows) return;
  tallies_.resize(Shapes().size());
  for (size_t i = 0; i < lines.size() && rows_ < kJudgedRows; ++i) {
    ++lines_;
    const std::string_view row = Trimmed(lines[i]);
    if (row.empty() || row[0] == '#' || row[0] == '!') continue;
    ++rows_;
    for (size_t kind = 0; kind < tallies_.size(); ++kind) {
      const Shape& shape = Shapes()[kind];
      Tally& tally = tallies_[kind];
      // Under a header, a separator counts even within a URL or a name.
      const bool follows_header = tally.is_in_first_row &&
                                  Contains(",;", shape.separator) &&
                                  Contains(row, shape.separator);
      if (!follows_header && !Fits(shape, row)) continue;
      if (tally.rows++ == 0) tally = {1, lines_, rows_ == 1};
    }
  }
  // Most rows and not all, as a table may have a title or a footnote.
  for (size_t kind = 0; kind < tallies_.size(); ++kind) {
    const Shape& shape = Shapes()[kind];
    const Tally& tally = tallies_[kind];
    if (tally.rows > rows_ / 2 ||
        (shape.needs_only_first_row && tally.is_in_first_row)) {
      throw BadInput(tally.first_line, shape.cause + std::string(kIfIntended));
    }
  }
}

}  // namespace bloomline::internal
