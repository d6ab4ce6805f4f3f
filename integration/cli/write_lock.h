#ifndef BLOOMLINE_CLI_WRITE_LOCK_H_
#define BLOOMLINE_CLI_WRITE_LOCK_H_

#include <string>

namespace bloomline::cli {

// Makes the commands that replace one file take turns, so that none saves over
// keys that it has not seen. It covers one save. Readers need no lock.
//
// The file may not exist yet, or be deleted meanwhile, so its name is locked
// first, by a hidden file beside it that lasts as long as the lock. Then the
// file itself is locked, as other programs and release 1.0 lock only that.
// A process may hold only one of these at a time.
class WriteLock {
 public:
  WriteLock() = default;
  WriteLock(const WriteLock&) = delete;
  WriteLock& operator=(const WriteLock&) = delete;
  ~WriteLock();

  // Waits its turn.
  [[nodiscard]] bool Acquire(const std::string& path);

 private:
  bool LockName(const std::string& path);
  bool LockFile(const std::string& path);

  std::string name_lock_path_;
  int name_fd_ = -1;
  int file_fd_ = -1;
};

}  // namespace bloomline::cli

#endif  // BLOOMLINE_CLI_WRITE_LOCK_H_
