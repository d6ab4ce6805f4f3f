#ifndef BLOOMLINE_FILES_SRC_OLD_FILE_H_
#define BLOOMLINE_FILES_SRC_OLD_FILE_H_

// What a save would replace. A missing or empty file has nothing to lose.

#include <cstdint>
#include <string>

#include "bloomline/status.h"

namespace bloomline::internal {

// Gives kUnknownFormat if the file holds anything but a filter, in any form.
//
// Unless `keys` is null, this loads the filter and sets `*keys` to its
// estimate. A filter that is too damaged to load has none.
Status SurveyOldFile(const std::string& path, uint64_t* keys);

Status ReadOldVersion(const std::string& path, uint64_t* version);

}  // namespace bloomline::internal

#endif  // BLOOMLINE_FILES_SRC_OLD_FILE_H_
