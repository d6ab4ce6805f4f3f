#ifndef BLOOMLINE_CLI_OVERWRITE_WATCH_H_
#define BLOOMLINE_CLI_OVERWRITE_WATCH_H_

#include <sys/stat.h>

#include <cstdint>
#include <string>

namespace bloomline::cli {

// Notices a write into a filter file, such as `cp` makes. A mapped filter would
// then change under us, and lose keys. Replacing the file by a rename is safe.
//
// If the write makes a read of the mapping fault, the process ends with our
// error instead of the signal. Only one watch may exist at a time.
class OverwriteWatch {
 public:
  // Construct it before the file is read.
  explicit OverwriteWatch(const std::string& path);
  OverwriteWatch(const OverwriteWatch&) = delete;
  OverwriteWatch& operator=(const OverwriteWatch&) = delete;
  ~OverwriteWatch();

  // Whether the path still names the file that is watched.
  bool IsStillAt(const std::string& path) const;

  // Fails if what has been read from the file so far cannot be trusted.
  [[nodiscard]] bool Check() const;

 private:
  static void OnFault(int signal_number);

  // These are safe in a signal handler.
  bool IsIntact() const;
  uint64_t LastBytes() const;

  const std::string message_;
  const int fd_;
  struct stat first_ = {};
  uint64_t last_bytes_ = 0;
};

}  // namespace bloomline::cli

#endif  // BLOOMLINE_CLI_OVERWRITE_WATCH_H_
