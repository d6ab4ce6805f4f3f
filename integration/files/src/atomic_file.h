#ifndef BLOOMLINE_FILES_SRC_ATOMIC_FILE_H_
#define BLOOMLINE_FILES_SRC_ATOMIC_FILE_H_

#include <sys/types.h>

#include <functional>
#include <string>
#include <string_view>

#include "descriptor.h"
#include "input_file.h"

namespace bloomline::internal {

// A file that takes its name only once it is whole and on the disk. Without a
// Rename() it leaves no trace.
class AtomicFile {
 public:
  ~AtomicFile();

  // Call these in order.
  Status Create(const std::string& path);
  Status Write(std::string_view bytes);
  Status Sync(InputFile* written);
  Status Rename();
  Status SyncFolder();

 private:
  Status CreateTemporary(mode_t mode);
  Status NameTemporary(const std::function<bool(const char*)>& create);
  std::string DescriptorPath() const;

  Descriptor folder_;
  Descriptor file_;
  std::string name_;
  std::string temporary_name_;  // Empty while the file has none.
};

}  // namespace bloomline::internal

#endif  // BLOOMLINE_FILES_SRC_ATOMIC_FILE_H_
