#ifndef BLOOMLINE_CLI_KEYS_KEY_INPUT_H_
#define BLOOMLINE_CLI_KEYS_KEY_INPUT_H_

#include <array>
#include <cstdint>
#include <functional>

#include "bloomline/internal/key_reader.h"
#include "options/options.h"

namespace bloomline::cli {

using internal::KeyReader;
using internal::KeyRole;
using internal::KeyUse;

// One for each key of a batch.
using Answers = std::array<bool, KeyReader::kMaxBatch>;

using Visit = std::function<bool(const KeyReader&)>;

// Calls `visit` on each batch of each key file, with progress shown as
// `activity`, and `finish` at the end of each file. Stops and returns false at
// bad input, or when either does.
[[nodiscard]] bool ForEachBatch(const Options& options, KeyUse use,
                                const char* activity, const Visit& visit,
                                const Visit& finish = nullptr);

// Whether every source of keys is a regular file.
bool CanReadTwice(const Options& options);

// ForEachBatch() for a filter in a pipeline: prints the lines that `select`
// answers with true, and never holds one back while it waits for input.
[[nodiscard]] bool PrintSelected(
    const Options& options, KeyUse use, const char* activity,
    const std::function<bool(const KeyReader&, Answers*)>& select,
    const Visit& finish = nullptr);

}  // namespace bloomline::cli

#endif  // BLOOMLINE_CLI_KEYS_KEY_INPUT_H_
