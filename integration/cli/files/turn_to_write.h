#ifndef BLOOMLINE_CLI_FILES_TURN_TO_WRITE_H_
#define BLOOMLINE_CLI_FILES_TURN_TO_WRITE_H_

#include <write_lock.h>

#include <optional>
#include <string>

#include "bloomline/internal/signals.h"
#include "options/options.h"

namespace bloomline::cli {

// The files library's write lock, held from before the first key is read until
// after the save.
class TurnToWrite {
 public:
  // For a change of this filter file.
  [[nodiscard]] bool Await(const std::string& path);

  // For -o. A file that the save would refuse fails here, before a pipe's keys
  // are used up.
  [[nodiscard]] bool AwaitOutput(const Options& options);

  const internal::WriteLock& lock() const { return lock_; }

 private:
  internal::WriteLock lock_;
  std::optional<internal::CleanUpOnSignal> clean_up_;
};

}  // namespace bloomline::cli

#endif  // BLOOMLINE_CLI_FILES_TURN_TO_WRITE_H_
