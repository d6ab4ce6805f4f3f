#ifndef BLOOMLINE_FILES_SRC_FILE_VERSION_H_
#define BLOOMLINE_FILES_SRC_FILE_VERSION_H_

#include <cstdint>

#include "input_file.h"

namespace bloomline::internal {

// Of a file that is missing or empty, or that a filter has never met.
inline constexpr uint64_t kNoVersion = 0;

bool IsContainer(const InputFile& file);

// A digest of the file's content. Its inode and time would not do: two quick
// saves can bring both back.
Status ReadVersion(const InputFile& file, uint64_t* version);

}  // namespace bloomline::internal

#endif  // BLOOMLINE_FILES_SRC_FILE_VERSION_H_
