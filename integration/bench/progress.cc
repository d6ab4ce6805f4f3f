#include "progress.h"

#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <stdexcept>

namespace bloomline::bench {
namespace {

volatile std::sig_atomic_t interrupted = 0;

bool OnTerminal() { return isatty(STDERR_FILENO) == 1; }

}  // namespace

void StopCleanlyOnSignals() {
  struct sigaction action = {};
  action.sa_handler = [](int) { interrupted = 1; };
  action.sa_flags = SA_RESETHAND | SA_RESTART;
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGPIPE}) {
    sigaction(signal, &action, nullptr);
  }
}

void ThrowIfInterrupted() {
  if (interrupted) throw std::runtime_error("interrupted");
}

void ShowProgress(const std::string& activity) {
  ThrowIfInterrupted();
  ClearProgress();
  // A line that wraps could not be wiped.
  std::fprintf(stderr, OnTerminal() ? "%.79s" : "%s\n", activity.c_str());
}

void ClearProgress() {
  if (OnTerminal()) std::fputs("\r\033[K", stderr);
}

void Say(const std::string& message) {
  ClearProgress();
  std::fprintf(stderr, "bloomline-bench: %s\n", message.c_str());
}

}  // namespace bloomline::bench
