#include "input_file.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

namespace bloomline::internal {

Status NotARegularFile(mode_t mode) {
  return S_ISDIR(mode)
             ? SystemError(EISDIR, "is a folder, not a filter file")
             : SystemError(EINVAL, "is a pipe or device, not a filter file");
}

Status InputFile::Open(const std::string& path) {
  struct stat info;
  // Without O_NONBLOCK a named pipe would hang here instead of being refused.
  if (!file_.Reset(open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC)) ||
      fstat(file_.get(), &info) != 0) {
    return SystemError();
  }
  if (!S_ISREG(info.st_mode)) return NotARegularFile(info.st_mode);
  if (info.st_size == 0)
    return {Status::Code::kUnknownFormat, "the file is empty"};
  size_ = info.st_size;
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

Status InputFile::Map(std::shared_ptr<const void>* bytes) const {
  const size_t size = size_;
  void* const start =
      mmap(nullptr, size, PROT_READ, MAP_SHARED, file_.get(), 0);
  if (start == MAP_FAILED) return SystemError();
  bytes->reset(start, [size](void* mapping) { munmap(mapping, size); });
  return Status();
}

}  // namespace bloomline::internal
