#ifndef BLOOMLINE_FILES_SRC_PATHS_H_
#define BLOOMLINE_FILES_SRC_PATHS_H_

#include <cstdint>
#include <filesystem>
#include <string>

#include "bloomline/status.h"

namespace bloomline::internal {

Status CheckPath(const std::string& path);

// The file that `path` leads to, which need not exist.
std::filesystem::path FollowLinks(std::filesystem::path path);

// The same number for every path that leads to one name in one folder.
uint64_t FileId(const std::string& path);

}  // namespace bloomline::internal

#endif  // BLOOMLINE_FILES_SRC_PATHS_H_
