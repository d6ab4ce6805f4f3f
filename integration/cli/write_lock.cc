#include "write_lock.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "console.h"

namespace bloomline::cli {
namespace {

bool Lock(int fd, const std::string& path) {
  if (flock(fd, LOCK_EX | LOCK_NB) == 0) return true;
  if (errno != EWOULDBLOCK) return false;
  if (isatty(STDERR_FILENO)) Say("waiting for another writer of " + path);
  return flock(fd, LOCK_EX) == 0;
}

bool IsStillAt(int fd, const std::string& path) {
  struct stat held;
  struct stat named;
  return fstat(fd, &held) == 0 && stat(path.c_str(), &named) == 0 &&
         held.st_dev == named.st_dev && held.st_ino == named.st_ino;
}

}  // namespace

bool WriteLock::Acquire(const std::string& path) {
  // The writer before us renames a new file over the one that we waited for.
  do {
    Release();
    struct stat info;
    if (stat(path.c_str(), &info) != 0 || !S_ISREG(info.st_mode)) return true;
    // Opening for writing respects a read-only file, and NFS locks need it.
    fd_ = open(path.c_str(), O_RDWR | O_CLOEXEC);
    if (fd_ < 0 || !Lock(fd_, path)) {
      return Fail(path + ": " + std::strerror(errno));
    }
  } while (!IsStillAt(fd_, path));
  return true;
}

void WriteLock::Release() {
  if (fd_ >= 0) close(fd_);
  fd_ = -1;
}

}  // namespace bloomline::cli
