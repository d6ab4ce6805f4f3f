#ifndef BLOOMLINE_CLI_KEYS_SELECTION_H_
#define BLOOMLINE_CLI_KEYS_SELECTION_H_

#include <functional>

#include "keys/key_input.h"
#include "options/options.h"

namespace bloomline::cli {

// Answers true for each key that may be present. Marks those for which it
// could not really tell as unknown.
using Probe =
    std::function<void(const KeyReader&, Answers* maybe, Answers* unknown)>;

// What `query` does with any filter's answers, in the manner of grep.
Exit SelectKeys(const Options& options, const Probe& probe);

}  // namespace bloomline::cli

#endif  // BLOOMLINE_CLI_KEYS_SELECTION_H_
