#ifndef BLOOMLINE_CLI_KEYS_KEY_COUNT_H_
#define BLOOMLINE_CLI_KEYS_KEY_COUNT_H_

#include <set>
#include <string>

#include "keys/key_input.h"

namespace bloomline::cli {

// Counts the keys that are read. Only the certain ones show that a source is
// complete, as one that was cut short still has its comments and its header.
struct KeyCount {
  void Add(const KeyReader& batch);

  // The certain keys, for a message.
  std::string Describe() const;

  // Fails if the certain keys are under half of those in the filter `name`,
  // which has `old_keys` and answers through `holds`.
  [[nodiscard]] bool CheckReplaces(
      const std::string& name, uint64_t old_keys,
      const std::function<bool(std::string_view)>& holds) const;

  uint64_t all = 0;
  uint64_t read = 0;  // All but the extra keys.
  uint64_t certain = 0;
  // The distinct ones among the first `sampled` keys that are not certain.
  std::set<std::string> sample;
  uint64_t sampled = 0;
};

}  // namespace bloomline::cli

#endif  // BLOOMLINE_CLI_KEYS_KEY_COUNT_H_
