#include "files/turn_to_write.h"

#include <old_file.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "output/console.h"

namespace bloomline::cli {

bool TurnToWrite::Await(const std::string& path) {
  const auto before_waiting = [&] {
    if (isatty(STDERR_FILENO)) Say("waiting for another writer of " + path);
  };
  if (!Check(lock_.Acquire(path, before_waiting), "cannot save " + path)) {
    return false;
  }
  clean_up_.emplace([this] { unlink(lock_.lock_path().c_str()); });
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
