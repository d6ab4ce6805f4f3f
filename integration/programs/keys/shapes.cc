#include "keys/shapes.h"

#include <arpa/inet.h>

#include <algorithm>
#include <regex>
#include <utility>
#include <vector>

#include "bloomline/internal/key_options.h"

namespace bloomline::internal {
namespace {

constexpr size_t kJudgedRows = 200;
// std::regex recurses for each byte.
constexpr size_t kJudgedBytes = 400;

struct Shape {
  std::regex pattern;
  const char* cause;
  // A few rows, such as "iPhone 15", may well be keys. 0 means that the first
  // row alone decides.
  size_t fewest_rows;
  char separator = kNoSeparator;  // If any, the row must have it too.
};

// The first that fits names the cause.
const std::vector<Shape>& Shapes() {
  using std::regex;
  static const std::vector<Shape> shapes = {
      {regex(R"(^[\[{] *($|["{]|\[[^:]|\d+ *[,\]]))"),
       "this is JSON; take the keys out first, as with: jq -r '.[]'", 0},
      {regex(R"(^<(\?xml|!DOCTYPE|html|urlset|sitemapindex)|^<\w+>.*</\w+>)"),
       "this is XML or HTML; take the keys out first, as with xmllint --xpath",
       0},
      {regex(R"(^(@@)?\|\||^\[Adblock|^[a-z]+=/|^local-(zone|data):|^zone ")"
             R"(|^\$(TTL|ORIGIN)|\s(CNAME|A|AAAA)\s+\S*[.:]\S*$)"),
       "these are an ad blocker's or a name server's rules; take the names out "
       "first, or use the list's hosts form with --column 2",
       1},
      {regex(R"(^- |^---$|^[a-z_-]+:( |$))"),
       "this is YAML; take the keys out first, as with yq", 2},
      {regex(R"(^[\dA-Fa-f]{16,}:\d+$)"),
       "these are hashes with counts; give --column 1", 1, ':'},
      {regex(R"(^(\d+(\.\d+){3}|[\da-f]*:[\da-f]*:\S*)\s)"),
       "this is a hosts file; give --column 2", 1, kBlanks},
      {regex(""), "this is a table with spaces; give --column NAME or NUMBER",
       10, kBlanks},
      {regex(""), "this is a table with tabs; give --column NAME or NUMBER", 2,
       '\t'},
      {regex(""), "this is a table with bars; give --column NAME or NUMBER", 2,
       '|'},
      {regex(""),
       "this is a table with semicolons; give --column NAME or NUMBER", 2, ';'},
      {regex(""), "this is a table with commas; give --column NAME or NUMBER",
       2, ','}};
  return shapes;
}

bool HasOnly(std::string_view text, std::string_view bytes) {
  return !text.empty() && text.find_first_not_of(bytes) == text.npos;
}

}  // namespace

bool IsAddress(std::string_view cell) {
  in6_addr unused = {};
  const std::string text(cell.substr(0, cell.find('%')));
  return inet_pton(AF_INET, text.c_str(), &unused) == 1 ||
         inet_pton(AF_INET6, text.c_str(), &unused) == 1;
}

char SeparatorOf(std::string_view line) {
  const size_t blank = std::min(line.find(' '), line.find('\t'));
  const std::string_view first = line.substr(0, blank);
  const std::string_view rest = Trimmed(line.substr(first.size()));
  if (!rest.empty() && IsAddress(first)) return kBlanks;
  if (Contains(line, '\t')) return '\t';
  // Marks within brackets, as in a user agent, part no cells. Nor does the
  // comma of "Lee, Ann".
  int depth = 0;
  for (size_t i = 0; i < line.size(); ++i) {
    const char byte = line[i];
    depth += (byte == '(' || byte == '[') - (byte == ')' || byte == ']');
    if (depth <= 0 && (byte == ',' || byte == ';' || byte == '|') &&
        (line.substr(i, 2) != ", " ||
         line.find_first_of("0123456789@\"") != line.npos)) {
      return byte;
    }
  }
  if (rest.empty()) {  // HASH:COUNT, or a rule of dnsmasq.
    const size_t colon = line.find(':');
    if (colon >= 16 && colon != line.npos &&
        HasOnly(line.substr(0, colon), "0123456789abcdefABCDEF")) {
      return ':';
    }
    return Contains(line, "=/") && !Contains(line, '?') ? '/' : kNoSeparator;
  }
  const bool is_count = HasOnly(rest, "0123456789.") ||
                        (HasOnly(first, "0123456789") && !Contains(rest, ' '));
  return is_count || Contains(line, "  ") || Contains(line, " CNAME ")
             ? kBlanks
             : kNoSeparator;
}

char EvidentSeparatorOf(std::string_view line) {
  const char separator = SeparatorOf(line);
  const size_t scheme = line.find("://");
  const bool is_in_url = Contains(",;", separator) && scheme != line.npos &&
                         line.find('/', scheme + 3) < line.find(separator) &&
                         line.back() != separator;
  return is_in_url ? kNoSeparator : separator;
}

std::optional<BadInput> ShapeCheck::Feed(const Line& line) {
  if (is_done_ || IsComment(line.text)) return std::nullopt;
  const std::string_view row =
      WithoutRemark(Trimmed(line.text)).substr(0, kJudgedBytes);
  char separator = EvidentSeparatorOf(row);
  if (++rows_ == 1) header_separator_ = separator;
  // Under a header, a separator counts even within a URL or a name.
  if (Contains(",;", header_separator_) && Contains(row, header_separator_)) {
    separator = header_separator_;
  }
  for (size_t kind = 0; kind < Shapes().size(); ++kind) {
    const Shape& shape = Shapes()[kind];
    if ((shape.separator == kNoSeparator ||
         (shape.separator == separator && !takes_tables_)) &&
        std::regex_search(row.begin(), row.end(), shape.pattern)) {
      if (tallies_[kind].rows++ == 0) tallies_[kind].first_line = line.number;
      if (shape.fewest_rows == 0 && rows_ == 1) return Finish();
      break;
    }
  }
  return rows_ == kJudgedRows ? Finish() : std::nullopt;
}

std::optional<BadInput> ShapeCheck::Finish() {
  if (std::exchange(is_done_, true)) return std::nullopt;
  for (const auto& [kind, tally] : tallies_) {
    // Most rows and not all, as a table may have a title or a footnote.
    if (tally.rows > rows_ / 2 && tally.rows >= Shapes()[kind].fewest_rows) {
      return BadInput(tally.first_line,
                      Shapes()[kind].cause + std::string(kIfIntended));
    }
  }
  return std::nullopt;
}

}  // namespace bloomline::internal
