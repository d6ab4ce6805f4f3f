#include "printable.h"

#include <fmt/core.h>

#include <cwchar>
#include <locale>

namespace bloomline::cli {
namespace {

bool IsControl(char32_t code) {
  return code < 0x20 || (code >= 0x7F && code < 0xA0) ||
         // These break the line, or reverse the text after them.
         (code >= 0x2028 && code <= 0x202E) ||
         (code >= 0x2066 && code <= 0x2069);
}

// The length of the first character, or zero if it must not be printed.
size_t PrintableBytes(std::string_view text) {
  static const auto& utf8 =
      std::use_facet<std::codecvt<char32_t, char, std::mbstate_t>>(
          std::locale::classic());
  std::mbstate_t state = {};
  const char* end = nullptr;
  char32_t code = 0;  // Stays a control character if the bytes are not UTF-8.
  char32_t* unused = nullptr;
  utf8.in(state, text.data(), text.data() + text.size(), end, &code, &code + 1,
          unused);
  return IsControl(code) ? 0 : end - text.data();
}

}  // namespace

std::string Printable(std::string_view text) {
  std::string printable;
  while (!text.empty()) {
    if (const size_t size = PrintableBytes(text); size > 0) {
      printable += text.substr(0, size);
      text.remove_prefix(size);
    } else {
      printable +=
          fmt::format("\\x{:02x}", static_cast<unsigned char>(text[0]));
      text.remove_prefix(1);
    }
  }
  return printable;
}

}  // namespace bloomline::cli
