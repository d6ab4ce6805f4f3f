#ifndef BLOOMLINE_REDIS_FILTER_KEY_COUNT_H_
#define BLOOMLINE_REDIS_FILTER_KEY_COUNT_H_

// Refuses a rebuild whose source may have been cut short.

#include <cstdint>
#include <optional>
#include <string>

namespace bloomline::redis::internal {

struct KeyCounts {
  uint64_t estimated = 0;  // The distinct keys of the new contents.
  uint64_t given = 0;      // To the handle that commits, repeats included.

  // Nothing if the filter is new, or Redis has lost it. A restart without
  // persistence makes the two look the same.
  std::optional<uint64_t> replaced;
  uint64_t capacity = 0;  // Stands in for an unknown `replaced`.
};

// Throws if there are fewer keys than `min_keys`, or without one, under half of
// those replaced. Returns a warning if only `min_keys` allowed so few.
std::string CheckKeyCounts(const KeyCounts& counts,
                           std::optional<uint64_t> min_keys);

}  // namespace bloomline::redis::internal

#endif  // BLOOMLINE_REDIS_FILTER_KEY_COUNT_H_
