#ifndef BLOOMLINE_FILES_SRC_WRITE_LOCK_H_
#define BLOOMLINE_FILES_SRC_WRITE_LOCK_H_

#include <functional>
#include <string>

#include "descriptor.h"

namespace bloomline::internal {

// Makes the threads and processes that replace one file take turns. Readers
// need no lock.
//
// The file may not exist yet, and each save puts another in its place. So what
// is locked is a hidden file beside it, which lasts as long as the lock.
class WriteLock {
 public:
  ~WriteLock();

  // Waits its turn, and calls `before_waiting` if that takes time.
  Status Acquire(const std::string& path,
                 const std::function<void()>& before_waiting = nullptr);

  const std::string& path() const { return path_; }
  const std::string& lock_path() const { return lock_path_; }

 private:
  Status OpenLockFile();

  std::string path_;
  std::string lock_path_;
  Descriptor lock_file_;
  bool held_ = false;
};

}  // namespace bloomline::internal

#endif  // BLOOMLINE_FILES_SRC_WRITE_LOCK_H_
