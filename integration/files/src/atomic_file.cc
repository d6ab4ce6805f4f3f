#include "atomic_file.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <cstdio>
#include <filesystem>

#include "paths.h"
#include "permissions.h"

namespace bloomline::internal {

AtomicFile::~AtomicFile() {
  const KeepErrno keep;
  if (!temporary_name_.empty()) {
    unlinkat(folder_.get(), temporary_name_.c_str(), 0);
  }
}

Status AtomicFile::Create(const std::string& path) {
  struct stat old;
  const bool replaces = stat(path.c_str(), &old) == 0;
  if (!replaces && errno != ENOENT) return SystemError();
  if (replaces && !S_ISREG(old.st_mode)) return NotARegularFile(old.st_mode);

  const std::filesystem::path target = FollowLinks(path);
  name_ = target.filename();
  if (!folder_.Reset(open((target.parent_path() / ".").c_str(),
                          O_RDONLY | O_DIRECTORY | O_CLOEXEC))) {
    return SystemError();
  }
  if (!CreateTemporary(replaces ? 0600 : 0666).ok()) return ErrorOfCreating();
  return replaces ? CopyPermissions(path, old, file_.get()) : Status();
}

Status AtomicFile::CreateTemporary(mode_t mode) {
  constexpr int kFlags = O_RDWR | O_CLOEXEC;
#ifdef O_TMPFILE
  // A file without a name leaves nothing behind after a kill. Naming it later
  // takes /proc.
  if (file_.Reset(openat(folder_.get(), ".", kFlags | O_TMPFILE, mode)) &&
      access(DescriptorPath().c_str(), F_OK) == 0) {
    return Status();
  }
#endif
  return NameTemporary([&](const char* name) {
    return file_.Reset(
        openat(folder_.get(), name, kFlags | O_CREAT | O_EXCL, mode));
  });
}

Status AtomicFile::NameTemporary(
    const std::function<bool(const char*)>& create) {
  for (uint64_t attempt = 0;; ++attempt) {
    std::string name = ".bloomline-" + std::to_string(getpid()) + "-" +
                       std::to_string(attempt) + ".tmp";
    if (create(name.c_str())) {
      temporary_name_ = std::move(name);
      return Status();
    }
    if (errno != EEXIST) return SystemError();
  }
}

std::string AtomicFile::DescriptorPath() const {
  return "/proc/self/fd/" + std::to_string(file_.get());
}

Status AtomicFile::Write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = write(file_.get(), bytes.data(), bytes.size());
    if (count < 0 && errno != EINTR) return SystemError();
    if (count > 0) bytes.remove_prefix(count);
  }
  return Status();
}

Status AtomicFile::Sync(InputFile* written) {
  if (fsync(file_.get()) != 0) return SystemError();
  return written->Adopt(fcntl(file_.get(), F_DUPFD_CLOEXEC, 0));
}

Status AtomicFile::Rename() {
  if (temporary_name_.empty()) {
    const Status status = NameTemporary([this](const char* name) {
      return linkat(AT_FDCWD, DescriptorPath().c_str(), folder_.get(), name,
                    AT_SYMLINK_FOLLOW) == 0;
    });
    if (!status.ok()) return status;
  }
  if (renameat(folder_.get(), temporary_name_.c_str(), folder_.get(),
               name_.c_str()) != 0) {
    return SystemError();
  }
  temporary_name_.clear();
  return Status();
}

Status AtomicFile::SyncFolder() {
  // EINVAL means that this file system does not sync folders.
  if (fsync(folder_.get()) == 0 || errno == EINVAL) return Status();
  return {Status::Code::kIoError,
          "the new file is in place, but its folder could not be synced"};
}

}  // namespace bloomline::internal
