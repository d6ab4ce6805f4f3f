#ifndef BLOOMLINE_CLI_SAME_FILE_H_
#define BLOOMLINE_CLI_SAME_FILE_H_

#include <sys/stat.h>

#include <string>

namespace bloomline::cli {

// Whether `path` names the file that is open as `fd`.
inline bool IsSameFile(int fd, const std::string& path) {
  struct stat held;
  struct stat named;
  return fstat(fd, &held) == 0 && stat(path.c_str(), &named) == 0 &&
         held.st_dev == named.st_dev && held.st_ino == named.st_ino;
}

}  // namespace bloomline::cli

#endif  // BLOOMLINE_CLI_SAME_FILE_H_
