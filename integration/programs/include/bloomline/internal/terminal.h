#ifndef BLOOMLINE_INTERNAL_TERMINAL_H_
#define BLOOMLINE_INTERNAL_TERMINAL_H_

// Text for people: messages, progress and tables.

#include <string>
#include <string_view>
#include <vector>

namespace bloomline::internal {

// A name or path could hold bytes that a terminal takes as commands. This
// writes those, and any that are not UTF-8, in the form \x1b.
std::string Printable(std::string_view text);

// Writes "program: message" to standard error, where it stays.
void Say(const char* program, std::string_view message);

// Replaces the line of progress on standard error, if that is a terminal.
void ShowProgress(std::string_view line);
void EraseProgress();

enum class Alignment { kLeft, kRight };

// Pads the cells into columns. The first is always at the left.
std::string AlignColumns(const std::vector<std::vector<std::string>>& rows,
                         Alignment alignment);

}  // namespace bloomline::internal

#endif  // BLOOMLINE_INTERNAL_TERMINAL_H_
