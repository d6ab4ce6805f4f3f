#include "key_doubts.h"

#include <cctype>
#include <cwchar>
#include <iterator>
#include <locale>
#include <string_view>

namespace bloomline::cli {
namespace {

using internal::KeyReader;

constexpr size_t kSampledLines = 1000;
constexpr char kIfIntended[] =
    ". If the lines are the keys as they are, give --key-format lines";

bool IsAscii(std::string_view text) {
  unsigned char bits = 0;
  for (const char byte : text) bits |= byte;
  return bits < 0x80;
}

bool IsUtf8(std::string_view text) {
  static const auto& utf8 =
      std::use_facet<std::codecvt<char32_t, char, std::mbstate_t>>(
          std::locale::classic());
  std::mbstate_t state = {};
  return utf8.length(state, text.data(), text.data() + text.size(),
                     text.size()) == static_cast<int>(text.size());
}

// In UTF-8, the usual combining accents (U+0300 to U+033F) start with 0xCC.
bool HasDecomposedAccent(std::string_view text) {
  for (size_t i = 1; (i = text.find('\xCC', i)) != text.npos; ++i) {
    if (std::isalpha(static_cast<unsigned char>(text[i - 1]))) return true;
  }
  return false;
}

bool IsHostsEntry(std::string_view row) {
  const size_t end = row.find_first_of(" \t");
  const std::string_view address = row.substr(0, end);
  return end != std::string_view::npos &&
         (address == "0.0.0.0" || address == "127.0.0.1" || address == "::" ||
          address == "::1");
}

template <char kSeparator>
bool Holds(std::string_view row) {
  return row.find(kSeparator) != std::string_view::npos;
}

bool IsQuoted(std::string_view row) {
  return row.size() >= 2 && row.front() == '"' && row.back() == '"';
}

constexpr struct {
  bool (*shows)(std::string_view row);
  const char* cause;
} kSigns[] = {
    {IsHostsEntry,
     "start with an address, as in a hosts file; take out the names first"},
    {Holds<'\t'>, "hold tabs, as in a table; take out one column first"},
    {Holds<';'>,
     "hold semicolons, as in a CSV table; take out one column first"},
    {Holds<','>, "hold commas, as in a CSV table; take out one column first"},
    {IsQuoted, "are in quotes, as in a CSV table; remove the quotes first"}};

}  // namespace

std::optional<std::string> DoubtEncoding(const KeyReader& batch) {
  if (IsAscii(batch.text())) return std::nullopt;
  for (size_t i = 0; i < batch.lines().size(); ++i) {
    const std::string_view line = batch.lines()[i];
    if (IsAscii(line)) continue;
    if (!IsUtf8(line)) {
      return batch.Place(i) +
             " is not UTF-8, so it will not match the same text in UTF-8; "
             "convert it first, as with: iconv -f WINDOWS-1252 -t UTF-8" +
             kIfIntended;
    }
    if (HasDecomposedAccent(line)) {
      return batch.Place(i) +
             " has an accent apart from its letter (Unicode NFD), so it will "
             "not match the same text as typed; convert it first, as with: "
             "uconv -x NFC" +
             kIfIntended;
    }
  }
  return std::nullopt;
}

std::optional<std::string> TableDetector::Doubt(const KeyReader& batch) {
  static_assert(std::size(kSigns) == std::tuple_size_v<decltype(tallies_)>);
  for (size_t i = 0; i < batch.lines().size() && lines_ < kSampledLines;
       ++i, ++lines_) {
    const std::string_view row = batch.lines()[i];
    if (row.empty() || row.front() == '#') continue;
    ++rows_;
    for (size_t sign = 0; sign < tallies_.size(); ++sign) {
      Tally& tally = tallies_[sign];
      if (kSigns[sign].shows(row) && tally.rows++ == 0) {
        tally.first_place = batch.Place(i);
      }
    }
  }
  // Most rows and not all, as a table may have a title or a footnote.
  for (size_t sign = 0; sign < tallies_.size(); ++sign) {
    const Tally& tally = tallies_[sign];
    if (tally.rows >= 2 && tally.rows > rows_ / 2) {
      return tally.first_place +
             ": each whole line is one key, but most lines " +
             kSigns[sign].cause + kIfIntended;
    }
  }
  return std::nullopt;
}

}  // namespace bloomline::cli
