#ifndef BLOOMLINE_FILES_SRC_INPUT_FILE_H_
#define BLOOMLINE_FILES_SRC_INPUT_FILE_H_

#include <sys/types.h>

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

  uint64_t size() const { return size_; }

  // Fills all of `buffer`.
  Status Read(uint64_t offset, void* buffer, size_t size) const;

  // The mapping outlives this object, until `*bytes` and its copies are gone.
  Status Map(std::shared_ptr<const void>* bytes) const;

 private:
  Descriptor file_;
  uint64_t size_ = 0;
};

}  // namespace bloomline::internal

#endif  // BLOOMLINE_FILES_SRC_INPUT_FILE_H_
