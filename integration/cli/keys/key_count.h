#ifndef BLOOMLINE_CLI_KEYS_KEY_COUNT_H_
#define BLOOMLINE_CLI_KEYS_KEY_COUNT_H_

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "keys/key_input.h"

namespace bloomline::cli {

// Counts the keys that are read. Only the certain ones show that a source is
// complete, as one that was cut short still has its comments and its header.
struct KeyCount {
  // How many of these keys the filter that is to be replaced holds.
  using CountHeld =
      std::function<uint64_t(const std::vector<std::string_view>&)>;

  void Add(const KeyReader& batch, const CountHeld& count_held = nullptr);

  // The certain keys, for a message.
  std::string Describe() const;

  // Empty, unless the certain keys are under half of those in a filter of
  // `old_keys`. Without doubtful keys, the filter's own check is enough.
  std::string WhyCutShort(uint64_t old_keys) const;

  uint64_t all = 0;
  uint64_t read = 0;  // All but the extra keys.
  uint64_t certain = 0;
  uint64_t doubtful_held = 0;
};

}  // namespace bloomline::cli

#endif  // BLOOMLINE_CLI_KEYS_KEY_COUNT_H_
