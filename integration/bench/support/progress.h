#ifndef BLOOMLINE_BENCH_SUPPORT_PROGRESS_H_
#define BLOOMLINE_BENCH_SUPPORT_PROGRESS_H_

#include <unistd.h>

#include <string>

#include "bloomline/internal/terminal.h"

namespace bloomline::bench {

// A line that stays, on standard error.
inline void Say(const std::string& message) {
  internal::Say("bloomline-bench", message);
}

// A terminal shows only the latest activity, and a log gets each.
inline void ShowProgress(const std::string& activity) {
  isatty(STDERR_FILENO) != 0 ? internal::ShowProgress(activity) : Say(activity);
}

}  // namespace bloomline::bench

#endif  // BLOOMLINE_BENCH_SUPPORT_PROGRESS_H_
