#include "write_lock.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <filesystem>

#include "bloomline/hash.h"
#include "console.h"
#include "same_file.h"

namespace bloomline::cli {
namespace {

namespace fs = std::filesystem;

std::atomic<const char*> held_name_lock = nullptr;

// This comes before the lock is released. Afterwards the file could already be
// the next writer's lock.
void DeleteNameLock() {
  if (const char* path = held_name_lock.exchange(nullptr)) unlink(path);
}

void DeleteNameLockOnSignals() {
  const auto handler = [](int number) {
    DeleteNameLock();
    std::signal(number, SIG_DFL);
    std::raise(number);
  };
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    if (std::signal(number, SIG_IGN) != SIG_IGN) std::signal(number, handler);
  }
}

// Follows links as a save does, even to a file that is missing. The hash keeps
// the longest name within the limit.
std::string NameLockPath(fs::path path) {
  for (int links = 0; links < 40; ++links) {
    std::error_code not_a_link;
    const fs::path target = fs::read_symlink(path, not_a_link);
    if (not_a_link) break;
    path = path.parent_path() / target;
  }
  return path.replace_filename(
      ".bloomline-" + std::to_string(Hash(path.filename().native())) + ".lock");
}

bool Lock(int fd, const std::string& path) {
  if (flock(fd, LOCK_EX | LOCK_NB) == 0) return true;
  if (errno != EWOULDBLOCK) return false;
  if (isatty(STDERR_FILENO)) Say("waiting for another writer of " + path);
  return flock(fd, LOCK_EX) == 0;
}

void Close(int* fd) {
  if (*fd >= 0) close(*fd);
  *fd = -1;
}

}  // namespace

WriteLock::~WriteLock() {
  DeleteNameLock();
  Close(&file_fd_);
  Close(&name_fd_);
}

bool WriteLock::Acquire(const std::string& path) {
  // A folder or device is refused later, with a better message.
  std::error_code ignored;
  const fs::file_status status = fs::status(path, ignored);
  if (fs::exists(status) && !fs::is_regular_file(status)) return true;
  return LockName(path) && LockFile(path);
}

bool WriteLock::LockName(const std::string& path) {
  name_lock_path_ = NameLockPath(path);
  DeleteNameLockOnSignals();
  // The writer before us deletes the lock file that we waited for.
  do {
    Close(&name_fd_);
    const mode_t mask = umask(0);  // The next writer may be another user.
    name_fd_ = open(name_lock_path_.c_str(),
                    O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666);
    umask(mask);
    if (name_fd_ < 0 || !Lock(name_fd_, path)) {
      const std::string cause = std::strerror(errno);
      return Fail("cannot save " + path +
                  ": cannot lock a file in its folder: " + cause);
    }
  } while (!IsSameFile(name_fd_, name_lock_path_));
  held_name_lock = name_lock_path_.c_str();
  return true;
}

bool WriteLock::LockFile(const std::string& path) {
  // The writer before us renames a new file over the one that we waited for.
  do {
    Close(&file_fd_);
    struct stat info;
    if (stat(path.c_str(), &info) != 0 || !S_ISREG(info.st_mode)) return true;
    // Opening for writing respects a read-only file, and NFS locks need it.
    file_fd_ = open(path.c_str(), O_RDWR | O_CLOEXEC);
    if (file_fd_ < 0 || !Lock(file_fd_, path)) {
      return Fail(path + ": " + std::strerror(errno));
    }
  } while (!IsSameFile(file_fd_, path));
  return true;
}

}  // namespace bloomline::cli
