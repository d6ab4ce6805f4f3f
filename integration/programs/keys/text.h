#ifndef BLOOMLINE_PROGRAMS_KEYS_TEXT_H_
#define BLOOMLINE_PROGRAMS_KEYS_TEXT_H_

// What the parts of the key reader share.

#include <algorithm>
#include <cstdint>
#include <cwchar>
#include <locale>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace bloomline::internal {

// Thrown within the reader, and given out as its error.
struct BadInput : std::runtime_error {
  BadInput(uint64_t its_line, const std::string& cause)
      : runtime_error(cause), line(its_line) {}

  uint64_t line;  // From 1, or 0 if it concerns the whole file.
};

inline constexpr char kIfIntended[] =
    ". If the lines are the keys as they stand, give --key-format lines";

struct Line {
  std::string_view text;
  uint64_t number;
};

// A file's first lines, which show how to read it.
using Head = std::vector<std::string>;

inline bool StartsWith(std::string_view text, std::string_view prefix) {
  return text.size() >= prefix.size() &&
         std::equal(prefix.begin(), prefix.end(), text.begin());
}

inline bool EndsWith(std::string_view text, std::string_view suffix) {
  return text.size() >= suffix.size() &&
         StartsWith(text.substr(text.size() - suffix.size()), suffix);
}

template <typename Part>
bool Contains(std::string_view text, const Part& part) {
  return text.find(part) != std::string_view::npos;
}

inline std::string_view Trimmed(std::string_view text) {
  const auto is_blank = [](char byte) { return byte == ' ' || byte == '\t'; };
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  return text;
}

// Whether a line is blank, or starts as comments do.
inline bool IsComment(std::string_view line) {
  line = Trimmed(line);
  const std::string_view word = line.substr(0, line.find(' '));
  return line.empty() || line[0] == '#' || word == "!" || word == ";" ||
         word == "//";
}

// "a.example" for "a.example #ads" or "a.example ; ads".
inline std::string_view WithoutRemark(std::string_view text) {
  text = Trimmed(text);
  size_t end = text.find('#', 1);
  while (end != text.npos && !Contains(" \t", text[end - 1])) {
    end = text.find('#', end + 1);
  }
  // A second semicolon would rather mean the cells of a table.
  const size_t semicolon = text.find(';', 1);
  if (semicolon < end && text.substr(semicolon - 1, 3) == " ; " &&
      text.find(" ; ", semicolon) == text.npos) {
    end = semicolon;
  }
  return Trimmed(text.substr(0, end));
}

inline bool IsUtf8(std::string_view text) {
  static const auto& utf8 =
      std::use_facet<std::codecvt<char32_t, char, std::mbstate_t>>(
          std::locale::classic());
  std::mbstate_t state = {};
  return utf8.length(state, text.data(), text.data() + text.size(),
                     text.size()) == static_cast<int>(text.size());
}

}  // namespace bloomline::internal

#endif  // BLOOMLINE_PROGRAMS_KEYS_TEXT_H_
