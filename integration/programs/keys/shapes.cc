#include "keys/shapes.h"

#include <regex>

namespace bloomline::internal {
namespace {

struct Sign {
  const char* cause;
  const char* pattern;
  // A few rows, such as "iPhone 15", may well be keys. 0 means that the first
  // row alone decides.
  size_t fewest_rows;
  char separator = kNoSeparator;
};

constexpr char kHostsFile[] = "this is a hosts file; give --column 2";

// The first that fits names the cause. A separator within a URL's path, quotes
// or a user agent's brackets is no sign of a table, nor is that of "Lee, Ann".
constexpr Sign kSigns[] = {
    {"this is JSON; take the keys out first, as with: jq -r '.[]'",
     R"(^[\[{] *($|["{]|\[[^:]|\d+ *[,\]]))", 0},
    {"this is XML or HTML; take the keys out first, as with xmllint --xpath",
     R"(^<(\?xml|!DOCTYPE|html|urlset|sitemapindex)|^<\w+>.*</\w+>)", 0},
    {"these are an ad blocker's or a name server's rules; take the names out "
     "first, or use the list's hosts form with --column 2",
     R"(^((@@)?\|\||\[Adblock|[a-z]+=/|local-(zone|data):|zone "|\$TTL))"
     R"(|\s(CNAME|A|AAAA)\s+\S*[.:]\S*$)",
     1},
    {"this is YAML; take the keys out first, as with yq",
     "^(- |---$|[a-z_-]+:( |$))", 2},
    {"these are hashes with counts; give --column 1",
     R"(^[\dA-Fa-f]{16,}:\d+$)", 1, ':'},
    {kHostsFile,
     R"(^(\d+(\.\d+){3}|[\da-f]*:[\da-f]*:[\da-f:]*(%\w+)?)\s+[^\s#;])", 1,
     kBlanks},
    {"this is a table with tabs; give --column NAME or NUMBER", "\t", 2, '\t'},
    {"this is a table with bars; give --column NAME or NUMBER", R"(\|)", 2,
     '|'},
    {"this is a table with semicolons; give --column NAME or NUMBER",
     R"(^(?!\w+://[^/;]*/)("[^"]*"|\([^)]*\)|[^("])*;|;$)", 2, ';'},
    {"this is a table with commas; give --column NAME or NUMBER",
     R"(^(?!\w+://[^/,]*/|[^,\d@"]+(, [^,\d@"]+){1,2}$))"
     R"(("[^"]*"|\([^)]*\)|[^("])*,|,$)",
     2, ','},
    {"this is a table with spaces; give --column NAME or NUMBER",
     R"(^(\S+ +\d[\d.]*$|\d+ +\S+$|[\w@-]+(\.[\w@-]+)+ )|\S  +\S)", 10,
     kBlanks}};

}  // namespace

Shape ShapeOf(const Head& head, bool is_list) {
  constexpr size_t kJudgedBytes = 400;  // std::regex recurses for each byte.
  std::vector<Line> rows;
  for (size_t i = 0; i < head.size(); ++i) {
    const auto text = is_list ? WithoutRemark(head[i]) : Trimmed(head[i]);
    if (!IsComment(text)) rows.push_back({text.substr(0, kJudgedBytes), i + 1});
  }
  if (rows.empty()) return {};
  // Compiling these takes longer than reading a small file.
  static const std::vector<std::regex> patterns = [] {
    std::vector<std::regex> compiled;
    for (const Sign& sign : kSigns) compiled.emplace_back(sign.pattern);
    return compiled;
  }();
  for (size_t i = 0; i < patterns.size(); ++i) {
    const Sign& sign = kSigns[i];
    const std::regex& pattern = patterns[i];
    std::vector<uint64_t> lines;
    bool is_in_header = false;
    for (const auto& [text, number] : rows) {
      // Under a header, a separator counts even within a URL or a name.
      if ((is_in_header && Contains(",;", sign.separator) &&
           Contains(text, sign.separator)) ||
          std::regex_search(text.begin(), text.end(), pattern)) {
        lines.push_back(number);
        is_in_header |= number == rows[0].number;
      }
    }
    // Most rows and not all, as a table may have a title or a footnote.
    if (lines.size() > rows.size() / 2 ||
        (is_in_header && sign.fewest_rows == 0)) {
      Shape shape = {sign.separator, sign.cause == kHostsFile};
      if (lines.size() >= sign.fewest_rows) {
        shape.refusal =
            BadInput(lines[0], sign.cause + std::string(kIfIntended));
      }
      return shape;
    }
  }
  return {};
}

}  // namespace bloomline::internal
