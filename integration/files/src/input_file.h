#ifndef BLOOMLINE_FILES_SRC_INPUT_FILE_H_
#define BLOOMLINE_FILES_SRC_INPUT_FILE_H_

#include <sys/stat.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>

#include "descriptor.h"

namespace bloomline::internal {

Status NotARegularFile(mode_t mode);

// A regular file, as long as it was when it was opened.
class InputFile {
 public:
  Status Open(const std::string& path);

  // Takes the result of open().
  Status Adopt(int fd);

  uint64_t size() const { return info_.st_size; }

  // Fills all of `buffer`.
  Status Read(uint64_t offset, void* buffer, size_t size) const;

  // These outlive this object, until `*bytes` and its copies are gone.
  Status Copy(std::shared_ptr<const void>* bytes) const;
  Status Map(std::shared_ptr<const void>* bytes) const;

  // Whether it was written to, as by `cp`, since it was opened.
  bool WasOverwritten() const;

 private:
  Descriptor file_;
  struct stat info_ = {};
};

}  // namespace bloomline::internal

#endif  // BLOOMLINE_FILES_SRC_INPUT_FILE_H_
