#include "write_lock.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include "bloomline/bloomline.h"
#include "input_file.h"
#include "paths.h"

namespace bloomline::internal {
namespace {

// The hash keeps the longest name within the limit.
std::string LockPath(const std::string& path) {
  std::error_code ignored;
  std::filesystem::path target =
      std::filesystem::absolute(FollowLinks(path), ignored);
  const std::string name = target.filename();
  return target.replace_filename(
      ".bloomline-" + std::to_string(bloomline_hash(name.data(), name.size())) +
      ".lock");
}

bool Lock(int fd, const std::function<void()>& before_waiting) {
  if (flock(fd, LOCK_EX | LOCK_NB) == 0) return true;
  if (errno != EWOULDBLOCK) return false;
  if (before_waiting) before_waiting();
  while (flock(fd, LOCK_EX) != 0) {
    if (errno != EINTR) return false;
  }
  return true;
}

bool IsSameFile(int fd, const std::string& path) {
  struct stat held;
  struct stat named;
  return fstat(fd, &held) == 0 && stat(path.c_str(), &named) == 0 &&
         held.st_dev == named.st_dev && held.st_ino == named.st_ino;
}

}  // namespace

WriteLock::~WriteLock() {
  if (!held_) return;
  const KeepErrno keep;
  // Once unlocked, the file could already be the next writer's lock.
  unlink(lock_path_.c_str());
  // Closing is not enough if a child process has inherited the descriptor.
  flock(lock_file_.get(), LOCK_UN);
}

Status WriteLock::Acquire(const std::string& path,
                          const std::function<void()>& before_waiting) {
  if (const Status status = CheckPath(path); !status.ok()) return status;
  struct stat info;
  const bool exists = stat(path.c_str(), &info) == 0;
  if (!exists && (errno != ENOENT || path.empty())) return SystemError();
  if (exists && !S_ISREG(info.st_mode)) return NotARegularFile(info.st_mode);

  path_ = path;
  lock_path_ = LockPath(path);
  // The writer before us deletes the lock file that we waited for.
  do {
    if (!OpenLockFile()) return ErrorOfCreating();
    if (!Lock(lock_file_.get(), before_waiting)) return SystemError();
  } while (!IsSameFile(lock_file_.get(), lock_path_));
  held_ = true;
  return Status();
}

// Locks on NFS need write access, and the next writer may be another user.
bool WriteLock::OpenLockFile() {
  const auto open_as = [this](int flags) {
    return lock_file_.Reset(
        open(lock_path_.c_str(), flags | O_NOFOLLOW | O_CLOEXEC, 0666));
  };
  do {
    if (open_as(O_RDWR | O_CREAT | O_EXCL)) {
      fchmod(lock_file_.get(), 0666);  // Undoes the umask.
      return true;
    }
    if (errno != EEXIST) return false;
    // Its creator may not have come to that fchmod() yet.
    if (open_as(O_RDWR) || (errno == EACCES && open_as(O_RDONLY))) return true;
  } while (errno == ENOENT);
  return false;
}

}  // namespace bloomline::internal
