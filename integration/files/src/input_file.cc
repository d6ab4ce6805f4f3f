#include "input_file.h"

#include <fcntl.h>
#include <sys/mman.h>

#include <new>

namespace bloomline::internal {
namespace {

std::shared_ptr<const void> OwnMapping(void* start, size_t size) {
  return {start, [size](void* mapping) { munmap(mapping, size); }};
}

timespec ModificationTime(const struct stat& info) {
#ifdef __APPLE__
  return info.st_mtimespec;
#else
  return info.st_mtim;
#endif
}

}  // namespace

Status NotARegularFile(mode_t mode) {
  return S_ISDIR(mode)
             ? SystemError(EISDIR, "is a folder, not a filter file")
             : SystemError(EINVAL, "is a pipe or device, not a filter file");
}

Status InputFile::Open(const std::string& path) {
  // Without O_NONBLOCK a named pipe would hang here instead of being refused.
  return Adopt(open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
}

Status InputFile::Adopt(int fd) {
  if (!file_.Reset(fd) || fstat(fd, &info_) != 0) return SystemError();
  if (!S_ISREG(info_.st_mode)) return NotARegularFile(info_.st_mode);
  if (size() == 0) return {Status::Code::kUnknownFormat, "the file is empty"};
  return Status();
}

Status InputFile::Read(uint64_t offset, void* buffer, size_t size) const {
  for (size_t done = 0; done < size;) {
    const ssize_t count = pread(file_.get(), static_cast<char*>(buffer) + done,
                                size - done, static_cast<off_t>(offset + done));
    if (count == 0) return {Status::Code::kCorruption, "the file is cut short"};
    if (count < 0 && errno != EINTR) return SystemError();
    if (count > 0) done += count;
  }
  return Status();
}

// Whole pages keep the filter's cache lines aligned, and huge ones spare its
// lookups most TLB misses.
Status InputFile::Copy(std::shared_ptr<const void>* bytes) const {
  void* const start = mmap(nullptr, size(), PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (start == MAP_FAILED) throw std::bad_alloc();
  *bytes = OwnMapping(start, size());
#ifdef MADV_HUGEPAGE
  madvise(start, size(), MADV_HUGEPAGE);
#endif
  return Read(0, start, size());
}

Status InputFile::Map(std::shared_ptr<const void>* bytes) const {
  void* const start =
      mmap(nullptr, size(), PROT_READ, MAP_SHARED, file_.get(), 0);
  if (start == MAP_FAILED) return SystemError();
  *bytes = OwnMapping(start, size());
  return Status();
}

bool InputFile::WasOverwritten() const {
  struct stat now;
  if (fstat(file_.get(), &now) != 0) return false;
  const timespec before = ModificationTime(info_);
  const timespec after = ModificationTime(now);
  return now.st_size != info_.st_size || after.tv_sec != before.tv_sec ||
         after.tv_nsec != before.tv_nsec;
}

}  // namespace bloomline::internal
