#ifndef BLOOMLINE_CLI_FILES_GUESS_FORMAT_H_
#define BLOOMLINE_CLI_FILES_GUESS_FORMAT_H_

#include <string>

#include "bloomline/status.h"

namespace bloomline::cli {

// What a file that is no container may be instead, or an empty string.
// `as_guava` is the error from reading it in Guava's form.
std::string GuessFormat(const std::string& path, Status as_guava);

}  // namespace bloomline::cli

#endif  // BLOOMLINE_CLI_FILES_GUESS_FORMAT_H_
