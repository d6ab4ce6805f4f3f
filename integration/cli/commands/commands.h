#ifndef BLOOMLINE_CLI_COMMANDS_COMMANDS_H_
#define BLOOMLINE_CLI_COMMANDS_COMMANDS_H_

#include "options/options.h"

namespace bloomline::cli {

Exit Build(const Options& options);
Exit Query(const Options& options);
Exit Add(const Options& options);
Exit Remove(const Options& options);
Exit Merge(const Options& options);
Exit Inspect(const Options& options);
Exit Plan(const Options& options);
Exit Dedupe(const Options& options);

}  // namespace bloomline::cli

#endif  // BLOOMLINE_CLI_COMMANDS_COMMANDS_H_
