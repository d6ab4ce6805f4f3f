#include "turn_to_write.h"

#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstring>

#include "console.h"
#include "old_file.h"

namespace bloomline::cli {
namespace {

std::atomic<const char*> held_lock_path = nullptr;

void DeleteLockFileOnSignals() {
  const auto handler = [](int number) {
    if (const char* path = held_lock_path.exchange(nullptr)) unlink(path);
    std::signal(number, SIG_DFL);
    std::raise(number);
  };
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    if (std::signal(number, SIG_IGN) != SIG_IGN) std::signal(number, handler);
  }
}

}  // namespace

TurnToWrite::~TurnToWrite() { held_lock_path = nullptr; }

bool TurnToWrite::Await(const std::string& path) {
  const auto before_waiting = [&] {
    if (isatty(STDERR_FILENO)) Say("waiting for another writer of " + path);
  };
  DeleteLockFileOnSignals();
  if (!Check(lock_.Acquire(path, before_waiting), "cannot save " + path)) {
    return false;
  }
  held_lock_path = lock_.lock_path().c_str();
  // A rename would replace even a read-only file.
  return access(path.c_str(), W_OK) == 0 || errno == ENOENT ||
         Fail(path + ": " + std::strerror(errno));
}

bool TurnToWrite::AwaitOutput(const Options& options) {
  if (!Await(options.file)) return false;
  if (options.force) return true;
  const Status status = internal::SurveyOldFile(options.file, nullptr);
  if (status.code() != Status::Code::kUnknownFormat) {
    return Check(status, options.file);
  }
  return Fail(options.file +
              " is not a filter file, so it is left as it was; name another "
              "output, or give --force to replace it");
}

}  // namespace bloomline::cli
