#ifndef BLOOMLINE_INTERNAL_TEMP_FOLDER_H_
#define BLOOMLINE_INTERNAL_TEMP_FOLDER_H_

#include <mutex>
#include <string>

#include "bloomline/internal/signals.h"

namespace bloomline::internal {

// A new private folder. It is deleted when this is destroyed, or when a signal
// ends the process.
class TempFolder {
 public:
  // An empty `parent` means $TMPDIR, or else /tmp. The folder's name starts
  // with `name`. Throws std::system_error.
  TempFolder(std::string parent, const std::string& name);
  ~TempFolder() { Delete(); }

  const std::string& path() const { return path_; }

 private:
  void Delete();

  std::mutex mutex_;
  std::string path_;
  // Last, so that it neither starts before the rest nor outlives them.
  const CleanUpOnSignal clean_up_{[this] { Delete(); }};
};

}  // namespace bloomline::internal

#endif  // BLOOMLINE_INTERNAL_TEMP_FOLDER_H_
