#ifndef BLOOMLINE_CLI_ARGUMENTS_REDIS_ARGUMENTS_H_
#define BLOOMLINE_CLI_ARGUMENTS_REDIS_ARGUMENTS_H_

#include <CLI/CLI.hpp>
#include <functional>

#include "options/options.h"

namespace bloomline::cli {

// Declares what follows `bloomline redis`. Call the result once that is parsed.
std::function<Exit()> DeclareRedis(CLI::App* command);

}  // namespace bloomline::cli

#endif  // BLOOMLINE_CLI_ARGUMENTS_REDIS_ARGUMENTS_H_
