#ifndef BLOOMLINE_CLI_PRINTABLE_H_
#define BLOOMLINE_CLI_PRINTABLE_H_

#include <string>
#include <string_view>

namespace bloomline::cli {

// A name or path could hold bytes that a terminal takes as commands. This
// writes those, and any that are not UTF-8, in the form \x1b.
std::string Printable(std::string_view text);

}  // namespace bloomline::cli

#endif  // BLOOMLINE_CLI_PRINTABLE_H_
