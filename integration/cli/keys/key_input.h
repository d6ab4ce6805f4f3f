#ifndef BLOOMLINE_CLI_KEYS_KEY_INPUT_H_
#define BLOOMLINE_CLI_KEYS_KEY_INPUT_H_

#include <array>
#include <cstdint>
#include <functional>

#include "bloomline/internal/key_reader.h"
#include "options/options.h"

namespace bloomline::cli {

using internal::KeyReader;

// One for each key of a batch.
using Answers = std::array<bool, KeyReader::kMaxBatch>;

// Calls `visit` on each batch of each key file, with progress shown as
// `activity`. Stops and returns false at bad input, or when `visit` does.
[[nodiscard]] bool ForEachBatch(
    const Options& options, const char* activity,
    const std::function<bool(const KeyReader&)>& visit);

// Whether every source of keys is a regular file.
bool CanReadTwice(const Options& options);

// ForEachBatch() for a filter in a pipeline: prints the lines that `select`
// answers with true, and never holds one back while it waits for input.
[[nodiscard]] bool PrintSelected(
    const Options& options, const char* activity,
    const std::function<bool(const KeyReader&, Answers*)>& select);

}  // namespace bloomline::cli

#endif  // BLOOMLINE_CLI_KEYS_KEY_INPUT_H_
