#include "keys/found_keys.h"

#include <sodium/utils.h>

#include <array>
#include <cctype>

namespace bloomline::internal {
namespace {

// Most keys have no byte that raises a doubt, and one pass shows that. It gives
// bit N for mark N. The first three marks may also wrap a bare key.
constexpr std::string_view kMarks = "#;| \t,=:";
constexpr int kMayWrap = 0b111;
constexpr int kRare = 1 << kMarks.size();  // A CR, or a byte that is not ASCII.

int SignsOf(std::string_view text) {
  static constexpr auto kSigns = [] {
    std::array<int, 256> signs = {};
    for (size_t byte = 0x80; byte < 256; ++byte) signs[byte] = kRare;
    for (size_t i = 0; i < kMarks.size(); ++i) signs[kMarks[i]] = 1 << i;
    signs['\r'] = kRare;
    return signs;
  }();
  if (text.empty()) return kMayWrap;
  const auto* bytes = reinterpret_cast<const uint8_t*>(text.data());
  // Quotes, dashes and comment signs count only at the start.
  int signs = bytes[0] < '0' ? kMayWrap : 0;
#pragma GCC unroll 8
  for (size_t i = 0; i < text.size(); ++i) signs |= kSigns[bytes[i]];
  // A colon counts only in HASH:COUNT, so that URLs stay plain.
  return signs != 0 && std::isxdigit(bytes[0]) ? signs : signs & ~kSigns[':'];
}

void RequireTypable(std::string_view text, uint64_t line) {
  const auto refuse = [line](const char* cause) {
    throw BadInput(line, cause + std::string(kIfIntended));
  };
  if (Contains(text, '\r')) {
    refuse("holds a CR that ends no line; convert with: tr '\\r' '\\n'");
  }
  if (!IsUtf8(text)) {
    refuse("is not UTF-8; convert it, as with: iconv -f WINDOWS-1252 -t UTF-8");
  }
  // In UTF-8, the usual combining accents (U+0300 to U+033F) start with 0xCC.
  for (size_t i = 1; (i = text.find('\xCC', i)) != text.npos; ++i) {
    if (std::isalpha(static_cast<unsigned char>(text[i - 1]))) {
      refuse(
          "has an accent apart from its letter (Unicode NFD), and would not "
          "match the same text as typed; convert it, as with: uconv -x NFC");
    }
  }
}

// Without the spaces at either end, those of Unicode included.
std::string_view Visible(std::string_view text) {
  static constexpr std::string_view kSpaces[] = {
      "\u00A0", "\u2002", "\u2003", "\u2007", "\u2009", "\u200B",
      "\u200E", "\u200F", "\u202F", "\u2060", "\u3000", "\uFEFF"};
  for (size_t size = 0; size != text.size();) {
    text = Trimmed(text);
    size = text.size();
    if (size == 0 || ((text.front() | text.back()) & 0x80) == 0) break;
#pragma GCC unroll 12
    for (const std::string_view space : kSpaces) {
      if (StartsWith(text, space)) text.remove_prefix(space.size());
      if (EndsWith(text, space)) text.remove_suffix(space.size());
    }
  }
  return text;
}

bool IsNumber(std::string_view text) {
  const auto is_digit = [](char byte) { return byte >= '0' && byte <= '9'; };
  return !text.empty() && std::all_of(text.begin(), text.end(), is_digit);
}

// Without spaces, a remark, a list's dash or quotes.
std::string Bare(std::string_view text, KeyUse use) {
  const std::string_view front = WithoutRemark(text);
  // Or else "Order #1" in a filter would give "maybe" for "Order #2".
  const bool is_numbered = use != KeyUse::kAdd && !Contains(front, '.') &&
                           IsNumber(text.substr(text.find('#') + 1, 1)) &&
                           Contains(text, '#');
  text = Visible(is_numbered ? text : front);
  if (StartsWith(text, "- ")) text = Visible(text.substr(2));
  if (StartsWith(text, "||")) text = text.substr(2, text.find('^') - 2);
  if (text.size() > 2 && text[0] == '\'' && text.back() == '\'') {
    text = text.substr(1, text.size() - 2);
  }
  return std::string(
      StartsWith(text, "\"") ? Visible(CellsOf(text, kNoSeparator)[0]) : text);
}

// Whether the first `mark` may part cells. Spaces and "#" do so beside a
// domain, an address or a number, but not in prose such as "Ann Lee" or a user
// agent.
bool MayPart(std::string_view text, char mark) {
  const size_t at = text.find(mark);
  if (at == text.npos) return false;
  const std::string_view front = text.substr(0, at);
  const std::string_view rest = text.substr(at + 1);
  const auto is_value = [](std::string_view word) {
    return (IsNumber(word) || (Contains(word, '.') && word.back() != '.')) &&
           !Contains(word, '/') && !Contains(word, ' ');
  };
  switch (mark) {
    case '=':  // A rule of dnsmasq.
      return StartsWith(rest, "/") && !Contains(front, '/');
    case ':':  // HASH:COUNT.
      return at >= 16 && IsNumber(rest);
    case ' ':  // Not "12 Main St".
      if (StartsWith(rest, " ") || StartsWith(rest, "// ")) return true;
      if (IsNumber(front)) return !Contains(rest, ' ');
      [[fallthrough]];
    case '#':
      return is_value(front) || is_value(rest);
    case ',':
    case ';':
      return !StartsWith(rest, " ") || is_value(front) ||
             is_value(Trimmed(rest));
    default:
      return true;
  }
}

}  // namespace

// The text as it stands is always a key, so whatever was added can be asked
// for, alone or among others.
void FoundKeys::Add(std::string_view text, const Line& row, KeyRole role) {
  if (role == KeyRole::kExtra && options_.use == KeyUse::kExact) return;
  if (options_.format == KeyFormat::kHex) return AddHex(text, row, role);
  if (const int signs = options_.format ? 0 : SignsOf(text)) {
    role = AddReadings(text, row, role, signs);
  }
  keys_.push_back({text, row, role});
}

void FoundKeys::AddEach(const Cells& cells, const Line& row,
                        std::string_view except) {
  for (const std::string& cell : cells) {
    if (!cell.empty() && cell != except) Add(Keep(cell), row, KeyRole::kExtra);
  }
}

void FoundKeys::AddHex(std::string_view text, const Line& row, KeyRole role) {
  std::string_view digits = Trimmed(text);
  if (StartsWith(digits, "0x") || StartsWith(digits, "0X")) {
    digits.remove_prefix(2);
  }
  std::string& bytes = texts_.emplace_back(digits.size() / 2, '\0');
  if (sodium_hex2bin(reinterpret_cast<unsigned char*>(bytes.data()),
                     bytes.size(), digits.data(), digits.size(), nullptr,
                     nullptr, nullptr) == 0) {
    if (digits.empty() && role == KeyRole::kCertain) role = KeyRole::kDoubtful;
    keys_.push_back({bytes, row, role});
  } else if (role == KeyRole::kCertain) {
    throw BadInput(row.number,
                   "not hex: expected pairs of the digits 0-9 and a-f. For "
                   "a table, a header or comments, give --column");
  }
}

// Adds what else `text` may stand for, and returns its own role.
KeyRole FoundKeys::AddReadings(std::string_view text, const Line& row,
                               KeyRole role, int signs) {
  const bool is_wrapped =
      (signs & kMayWrap) || Visible(text).size() < text.size();
  if (is_wrapped && role == KeyRole::kCertain && IsComment(row.text)) {
    role = KeyRole::kDoubtful;
  }
  const bool is_certain = role == KeyRole::kCertain;
  if (is_certain && (signs & kRare)) RequireTypable(text, row.number);
  const std::string bare =
      is_wrapped ? Bare(text, options_.use) : std::string();
  if (!bare.empty() && bare != text) {
    if (options_.use == KeyUse::kExact) return KeyRole::kDoubtful;
    keys_.push_back({Keep(bare), row, KeyRole::kExtra});
  }
  // A whole line may be a row that strayed into a list. To ask for its cells
  // unbidden would give "maybe" for "iPhone 16" after "iPhone 15".
  const bool wants_cells =
      options_.use == KeyUse::kAdd || options_.column == "1";
  if (!is_certain || !wants_cells || options_.separator ||
      text.size() < Trimmed(row.text).size())
    return role;
  for (int marks = signs & ~kRare; marks != 0; marks &= marks - 1) {
    const char mark = kMarks[__builtin_ctz(marks)];
    if (!MayPart(Trimmed(text), mark)) continue;
    AddEach(CellsOf(text, mark == '=' ? '/' : mark), row, bare);
  }
  return role;
}

}  // namespace bloomline::internal
