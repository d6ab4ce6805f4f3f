#ifndef BLOOMLINE_CLI_WRITE_LOCK_H_
#define BLOOMLINE_CLI_WRITE_LOCK_H_

#include <string>

namespace bloomline::cli {

// Makes the commands that replace one file take turns, so that none saves over
// keys that it has not seen. It covers one save. Readers need no lock.
class WriteLock {
 public:
  WriteLock() = default;
  WriteLock(const WriteLock&) = delete;
  WriteLock& operator=(const WriteLock&) = delete;
  ~WriteLock() { Release(); }

  // Waits its turn. A file that does not exist has nothing to lose or lock.
  [[nodiscard]] bool Acquire(const std::string& path);

 private:
  void Release();

  int fd_ = -1;
};

}  // namespace bloomline::cli

#endif  // BLOOMLINE_CLI_WRITE_LOCK_H_
