#ifndef BLOOMLINE_PROGRAMS_KEYS_TEXT_H_
#define BLOOMLINE_PROGRAMS_KEYS_TEXT_H_

// What the parts of the key reader share.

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

struct Line {
  std::string_view text;
  uint64_t number;
};

inline bool StartsWith(std::string_view text, std::string_view prefix) {
  return text.substr(0, prefix.size()) == prefix;
}

inline bool Contains(std::string_view text, char byte) {
  return text.find(byte) != std::string_view::npos;
}

inline std::string_view Trimmed(std::string_view text) {
  text = text.substr(0, text.find_last_not_of(" \t") + 1);
  return text.substr(text.empty() ? 0 : text.find_first_not_of(" \t"));
}

inline bool IsAscii(std::string_view text) {
  unsigned char bits = 0;
  for (const char byte : text) bits |= byte;
  return bits < 0x80;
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
