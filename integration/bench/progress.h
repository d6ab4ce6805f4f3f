#ifndef BLOOMLINE_BENCH_PROGRESS_H_
#define BLOOMLINE_BENCH_PROGRESS_H_

#include <string>

namespace bloomline::bench {

// Makes the first SIGINT, SIGTERM, SIGHUP or SIGPIPE end the run by an
// exception, so that destructors clean up. A second one ends it at once.
void StopCleanlyOnSignals();

// Throws if such a signal has come.
void ThrowIfInterrupted();

// Says what is happening, on standard error; a terminal shows only the latest.
// Calls ThrowIfInterrupted().
void ShowProgress(const std::string& activity);

// Wipes the progress line, before other output.
void ClearProgress();

// A line that stays, on standard error.
void Say(const std::string& message);

}  // namespace bloomline::bench

#endif  // BLOOMLINE_BENCH_PROGRESS_H_
