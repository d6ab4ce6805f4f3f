#include "keys/found_keys.h"

#include <sodium/utils.h>

#include <array>
#include <cctype>

#include "keys/cell_splitter.h"
#include "keys/shapes.h"

namespace bloomline::internal {
namespace {

// Whether it has none of the bytes that any doubt below depends on.
bool IsPlain(std::string_view text) {
  static constexpr auto kIsSpecial = [] {
    std::array<bool, 256> is_special = {};
    for (size_t byte = 0x80; byte < 256; ++byte) is_special[byte] = true;
    for (const char byte : " \t\r\"'#!,;|=") is_special[byte] = true;
    return is_special;
  }();
  bool has_special = text.empty() || text == "//" ||
                     (text.size() > 17 && text.find(':', 16) != text.npos);
  for (const unsigned char byte : text) has_special |= kIsSpecial[byte];
  return !has_special;
}

void RequireTypable(std::string_view text, uint64_t line) {
  const auto refuse = [line](const char* cause) {
    throw BadInput(line, cause + std::string(kIfIntended));
  };
  if (Contains(text, '\r')) {
    refuse("holds a CR that ends no line; convert with: tr '\\r' '\\n'");
  }
  if (!IsUtf8(text)) {
    refuse(
        "is not UTF-8; convert it first, as with: iconv -f WINDOWS-1252 -t "
        "UTF-8");
  }
  // In UTF-8, the usual combining accents (U+0300 to U+033F) start with 0xCC.
  for (size_t i = 1; (i = text.find('\xCC', i)) != text.npos; ++i) {
    if (std::isalpha(static_cast<unsigned char>(text[i - 1]))) {
      refuse(
          "has an accent apart from its letter (Unicode NFD), and would not "
          "match the same text as typed; convert it first, as with: uconv -x "
          "NFC");
    }
  }
}

// Without the spaces at either end, those of Unicode included.
std::string_view Visible(std::string_view text) {
  static constexpr std::string_view kSpaces[] = {
      " ",      "\t",     "\u00A0", "\u2002", "\u2003", "\u2007", "\u2009",
      "\u200B", "\u200E", "\u200F", "\u202F", "\u2060", "\u3000", "\uFEFF"};
  const auto is_visible = [](unsigned char byte) {
    return byte > ' ' && byte < 0x80;
  };
  for (size_t size = 0; !text.empty() && size != text.size();) {
    if (is_visible(text.front()) && is_visible(text.back())) break;
    size = text.size();
    for (const std::string_view space : kSpaces) {
      if (StartsWith(text, space)) text.remove_prefix(space.size());
      if (EndsWith(text, space)) text.remove_suffix(space.size());
    }
  }
  return text;
}

// Without spaces, a remark, a list's dash or quotes.
std::string Bare(std::string_view text, KeyUse use) {
  text = Visible(text);
  const std::string_view front = WithoutRemark(text);
  // Or else "Order #1" in a filter would give "maybe" for "Order #2".
  const std::string_view remark = Trimmed(text.substr(front.size()));
  const bool is_number = remark.size() > 1 && !Contains(front, '.') &&
                         Contains("0123456789", remark[1]);
  if (!is_number || use == KeyUse::kAdd) text = Visible(front);
  if (StartsWith(text, "- ")) text = Visible(text.substr(2));
  if (StartsWith(text, "||")) text = text.substr(2, text.find('^') - 2);
  if (text.size() > 2 && text[0] == '\'' && text.back() == '\'') {
    text = text.substr(1, text.size() - 2);
  }
  return std::string(
      StartsWith(text, "\"") ? Visible(CellsOf(text, kNoSeparator)[0]) : text);
}

// The domain or address in "a.example ads" or "a.example#ads", if any.
std::string_view LeadingName(std::string_view text) {
  text = Visible(text);
  const std::string_view word =
      text.substr(0, std::min(text.find(' '), text.find('#')));
  const bool is_name = word.size() < text.size() && Contains(word, '.') &&
                       word.back() != '.' && !Contains(word, '/');
  return is_name ? word : "";
}

}  // namespace

void FoundKeys::Add(std::string_view text, const Line& row, KeyRole role) {
  if (role == KeyRole::kExtra && options_.use == KeyUse::kExact) return;
  if (options_.format == KeyFormat::kHex) return AddHex(text, row, role);
  if (!options_.format && !IsPlain(text)) return AddTyped(text, row, role);
  keys_.push_back({text, row, role});
}

void FoundKeys::AddEachCell(const Line& row, char separator) {
  if (options_.use != KeyUse::kAdd) return;
  for (const std::string& cell : CellsOf(row.text, separator)) {
    const std::string_view text = Visible(cell);
    if (text.empty()) continue;
    if (options_.format == KeyFormat::kHex) {
      AddHex(text, row, KeyRole::kExtra);
    } else {
      keys_.push_back({Keep(std::string(text)), row, KeyRole::kExtra});
    }
  }
}

void FoundKeys::AddHex(std::string_view text, const Line& row, KeyRole role) {
  std::string_view digits = Trimmed(text);
  if (StartsWith(digits, "0x") || StartsWith(digits, "0X")) {
    digits.remove_prefix(2);
  }
  std::string bytes(digits.size() / 2, '\0');
  if (sodium_hex2bin(reinterpret_cast<unsigned char*>(bytes.data()),
                     bytes.size(), digits.data(), digits.size(), nullptr,
                     nullptr, nullptr) == 0) {
    if (digits.empty() && role == KeyRole::kCertain) role = KeyRole::kDoubtful;
    keys_.push_back({Keep(std::move(bytes)), row, role});
  } else if (role == KeyRole::kCertain) {
    throw BadInput(row.number,
                   "not hex: expected pairs of the digits 0-9 and a-f. For "
                   "a table, a header or comments, give --column");
  }
}

// The text as it stands is always a key, so whatever was added can be asked
// for, alone or among others.
void FoundKeys::AddTyped(std::string_view text, const Line& row, KeyRole role) {
  const bool is_whole_line = Trimmed(text) == Trimmed(row.text);
  if (is_whole_line && IsComment(text)) role = KeyRole::kDoubtful;
  if (role == KeyRole::kCertain) RequireTypable(text, row.number);
  const std::string bare = Bare(text, options_.use);
  if (bare != text && options_.use == KeyUse::kExact) {
    role = KeyRole::kDoubtful;
  } else if (bare != text && !bare.empty()) {
    keys_.push_back({Keep(bare), row, KeyRole::kExtra});
  }
  // A whole line may be a row that strayed into a list.
  if (options_.use == KeyUse::kAdd && role == KeyRole::kCertain &&
      !options_.separator && is_whole_line) {
    const char separator = SeparatorOf(WithoutRemark(Trimmed(text)));
    const std::string_view name = LeadingName(text);
    if (separator != kNoSeparator) {
      AddEachCell(row, separator);
    } else if (!name.empty() && name != bare) {
      keys_.push_back({name, row, KeyRole::kExtra});
    }
  }
  keys_.push_back({text, row, role});
}

}  // namespace bloomline::internal
