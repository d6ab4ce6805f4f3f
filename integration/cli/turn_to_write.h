#ifndef BLOOMLINE_CLI_TURN_TO_WRITE_H_
#define BLOOMLINE_CLI_TURN_TO_WRITE_H_

#include <string>

#include "commands.h"
#include "write_lock.h"

namespace bloomline::cli {

// The files library's write lock, held from before the first key is read until
// after the save. A process may hold only one of these at a time.
class TurnToWrite {
 public:
  ~TurnToWrite();

  // For a change of this filter file.
  [[nodiscard]] bool Await(const std::string& path);

  // For -o. A file that the save would refuse fails here, before a pipe's keys
  // are used up.
  [[nodiscard]] bool AwaitOutput(const Options& options);

  const internal::WriteLock& lock() const { return lock_; }

 private:
  internal::WriteLock lock_;
};

}  // namespace bloomline::cli

#endif  // BLOOMLINE_CLI_TURN_TO_WRITE_H_
