#ifndef BLOOMLINE_INTERNAL_PACKED_FILES_H_
#define BLOOMLINE_INTERNAL_PACKED_FILES_H_

#include <string>
#include <string_view>

namespace bloomline::internal {

// If a file that begins with `start` is compressed or a spreadsheet, a message
// that says how to unpack it. Otherwise empty.
std::string UnpackingAdvice(std::string_view start);

}  // namespace bloomline::internal

#endif  // BLOOMLINE_INTERNAL_PACKED_FILES_H_
