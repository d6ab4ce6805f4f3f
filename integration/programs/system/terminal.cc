#include "bloomline/internal/terminal.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cwchar>
#include <locale>

namespace bloomline::internal {
namespace {

// Of the progress that is on the terminal now.
int shown_width = 0;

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

void Say(const char* program, std::string_view message) {
  EraseProgress();
  std::fprintf(stderr, "%s: %s\n", program, Printable(message).c_str());
}

void ShowProgress(std::string_view line) {
  if (isatty(STDERR_FILENO) == 0) return;
  // A line that wraps could not be erased.
  const std::string text = Printable(line).substr(0, 79);
  shown_width = std::max(shown_width, static_cast<int>(text.size()));
  std::fprintf(stderr, "%-*s\r", shown_width, text.c_str());
}

void EraseProgress() {
  if (shown_width > 0) std::fprintf(stderr, "%*s\r", shown_width, "");
  shown_width = 0;
}

std::string AlignColumns(const std::vector<std::vector<std::string>>& rows,
                         Alignment alignment) {
  std::vector<size_t> widths(rows.empty() ? 0 : rows.front().size());
  for (const auto& row : rows) {
    for (size_t i = 0; i < row.size(); ++i) {
      widths[i] = std::max(widths[i], row[i].size());
    }
  }
  std::string text;
  for (const auto& row : rows) {
    for (size_t i = 0; i < row.size(); ++i) {
      text += i > 0 && alignment == Alignment::kRight
                  ? fmt::format("{:>{}}  ", row[i], widths[i])
                  : fmt::format("{:<{}}  ", row[i], widths[i]);
    }
    text.erase(text.find_last_not_of(' ') + 1).push_back('\n');
  }
  return text;
}

}  // namespace bloomline::internal
