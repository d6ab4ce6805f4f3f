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

inline bool StartsWith(std::string_view text, std::string_view prefix) {
  return text.substr(0, prefix.size()) == prefix;
}

inline bool EndsWith(std::string_view text, std::string_view suffix) {
  return text.size() >= suffix.size() &&
         text.substr(text.size() - suffix.size()) == suffix;
}

template <typename Part>
bool Contains(std::string_view text, const Part& part) {
  return text.find(part) != std::string_view::npos;
}

inline std::string_view Trimmed(std::string_view text) {
  text = text.substr(0, text.find_last_not_of(" \t") + 1);
  return text.substr(text.empty() ? 0 : text.find_first_not_of(" \t"));
}

// Whether a line of a list is blank, or starts as comments do.
inline bool IsComment(std::string_view line) {
  line = Trimmed(line);
  const std::string_view word = line.substr(0, line.find(' '));
  return line.empty() || line[0] == '#' || word == "!" || word == ";" ||
         word == "//";
}

// "a.example" for "a.example #ads" or "a.example ; ads".
inline std::string_view WithoutRemark(std::string_view text) {
  size_t end = text.npos;
  for (const char* start : {" #", "\t#", " // "}) {
    end = std::min(end, text.find(start));
  }
  // Two of these would rather part the cells of a table.
  if (text.find(" ; ") == text.rfind(" ; ")) {
    end = std::min(end, text.find(" ; "));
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
