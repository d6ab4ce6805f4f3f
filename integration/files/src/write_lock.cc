#include "write_lock.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <chrono>
#include <thread>

#include "bloomline/bloomline.h"
#include "input_file.h"
#include "paths.h"
#include "permissions.h"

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
    if (const Status status = OpenLockFile(); !status.ok()) return status;
    if (!Lock(lock_file_.get(), before_waiting)) return SystemError();
  } while (!IsSameFile(lock_file_.get(), lock_path_));
  held_ = true;
  return Status();
}

// Locks on NFS need write access, and the next writer may be another user. But
// whoever can open the file can also hold up every writer.
Status WriteLock::OpenLockFile() {
  const auto open_as = [this](int flags) {
    return lock_file_.Reset(open(
        lock_path_.c_str(), flags | O_RDWR | O_NOFOLLOW | O_CLOEXEC, 0600));
  };
  // Another user's new lock file refuses us until its creator has shared it.
  constexpr int kMaxRefusals = 200;
  constexpr std::chrono::milliseconds kPause{10};
  for (int refusals = 0; refusals < kMaxRefusals;) {
    if (open_as(O_CREAT | O_EXCL)) {
      ShareWithWriters(std::filesystem::path(lock_path_).parent_path(),
                       lock_file_.get());
      return Status();
    }
    if (errno != EEXIST) return ErrorOfCreating();
    if (open_as(0)) return Status();
    if (errno == ENOENT) continue;
    if (errno != EACCES) return SystemError();
    ++refusals;
    std::this_thread::sleep_for(kPause);
  }
  return SystemError(EACCES,
                     "no permission to open its lock file; if no writer is "
                     "running, delete .bloomline-*.lock in its folder");
}

}  // namespace bloomline::internal
