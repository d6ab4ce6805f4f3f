#ifndef BLOOMLINE_FILES_SRC_DESCRIPTOR_H_
#define BLOOMLINE_FILES_SRC_DESCRIPTOR_H_

#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "bloomline/files.h"

namespace bloomline::internal {

// The status for errno. For a number that the system set, the text is static.
inline Status SystemError() {
  return {Status::Code::kIoError, std::strerror(errno)};
}

inline Status SystemError(int number, const char* message) {
  errno = number;
  return {Status::Code::kIoError, message};
}

// SystemError() for a file that could not be created beside the filter's.
inline Status ErrorOfCreating() {
  if (errno != EACCES) return SystemError();
  return SystemError(EACCES, "no permission to create a file in its folder");
}

// Keeps clean-up from hiding the cause of a failure.
class KeepErrno {
 public:
  ~KeepErrno() { errno = number_; }

 private:
  int number_ = errno;
};

// Owns a file descriptor.
class Descriptor {
 public:
  Descriptor() = default;
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() { Reset(-1); }

  // Takes the result of open(), and returns whether that succeeded.
  bool Reset(int fd) {
    const KeepErrno keep;
    if (fd_ >= 0) close(fd_);
    fd_ = fd;
    return fd >= 0;
  }

  int get() const { return fd_; }

 private:
  int fd_ = -1;
};

}  // namespace bloomline::internal

#endif  // BLOOMLINE_FILES_SRC_DESCRIPTOR_H_
