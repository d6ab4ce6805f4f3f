#ifndef BLOOMLINE_CLI_OUTPUT_PROGRESS_H_
#define BLOOMLINE_CLI_OUTPUT_PROGRESS_H_

#include <chrono>
#include <cstdint>

#include "bloomline/internal/terminal.h"

namespace bloomline::cli {

// A line on standard error that counts keys, if that is a terminal and the job
// lasts long enough to need one.
class Progress {
 public:
  // A command that `prints_lines` to the terminal shows its progress that way.
  Progress(const char* activity, bool prints_lines);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { internal::EraseProgress(); }

  // `file_size` is zero if it is unknown.
  void Update(uint64_t keys, uint64_t bytes_read, uint64_t file_size);

 private:
  using Clock = std::chrono::steady_clock;

  const char* activity_;
  bool enabled_;
  Clock::time_point due_;
};

}  // namespace bloomline::cli

#endif  // BLOOMLINE_CLI_OUTPUT_PROGRESS_H_
