#ifndef BLOOMLINE_CLI_KEYS_SELECTION_H_
#define BLOOMLINE_CLI_KEYS_SELECTION_H_

#include <cstddef>
#include <functional>

#include "keys/key_input.h"
#include "options/options.h"

namespace bloomline::cli {

// Answers true for each key that may be present. Returns for how many of those
// it could not really tell.
using Probe = std::function<size_t(const KeyReader&, Answers*)>;

// What `query` does with any filter's answers, in the manner of grep.
Exit SelectKeys(const Options& options, const Probe& probe);

}  // namespace bloomline::cli

#endif  // BLOOMLINE_CLI_KEYS_SELECTION_H_
