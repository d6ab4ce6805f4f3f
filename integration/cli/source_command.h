#ifndef BLOOMLINE_CLI_SOURCE_COMMAND_H_
#define BLOOMLINE_CLI_SOURCE_COMMAND_H_

#include <functional>
#include <string>
#include <vector>

namespace bloomline::cli {

// Runs `command`, with its output as our standard input while `read` runs.
// Succeeds only if both do: output that merely ends may have been cut short.
[[nodiscard]] bool ReadFromCommand(const std::vector<std::string>& command,
                                   const std::function<bool()>& read);

}  // namespace bloomline::cli

#endif  // BLOOMLINE_CLI_SOURCE_COMMAND_H_
