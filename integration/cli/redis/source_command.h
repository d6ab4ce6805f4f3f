#ifndef BLOOMLINE_CLI_REDIS_SOURCE_COMMAND_H_
#define BLOOMLINE_CLI_REDIS_SOURCE_COMMAND_H_

#include <sys/types.h>

#include <atomic>
#include <functional>
#include <string>
#include <vector>

#include "bloomline/redis.h"

namespace bloomline::cli {

// A program whose output we read.
class SourceCommand {
 public:
  // Runs `command`, with its output as our standard input while `read` runs.
  // Succeeds only if both do: output that merely ends may have been cut short.
  // It inherits none of the secrets that `client` was given.
  [[nodiscard]] bool Read(const std::vector<std::string>& command,
                          const redis::ClientOptions& client,
                          const std::function<bool()>& read);

  // Sends it SIGTERM, if it is running. Any thread may call this.
  void Stop();

 private:
  std::atomic<pid_t> child_ = 0;
};

}  // namespace bloomline::cli

#endif  // BLOOMLINE_CLI_REDIS_SOURCE_COMMAND_H_
