#include "filter/key_count.h"

#include <algorithm>

#include "failure.h"

namespace bloomline::redis::internal {
namespace {

void CheckMinimum(const KeyCounts& counts, uint64_t min_keys) {
  // Other processes may have added keys, and the sample may miss ours.
  const uint64_t keys = std::max(counts.given, counts.estimated);
  if (keys >= min_keys) return;
  throw Failure(Code::kLimitExceeded,
                "the rebuild's key count is about " + std::to_string(keys) +
                    ", below the minimum of " + std::to_string(min_keys));
}

// Only distinct keys count, as repeats would hide a source that was cut short.
void CheckHalfIsLeft(const KeyCounts& counts) {
  const uint64_t before = counts.replaced.value_or(counts.capacity);
  if (2 * counts.estimated >= before) return;
  const std::string compared =
      counts.replaced
          ? "the " + std::to_string(before) + " that it replaces"
          : "the capacity of " + std::to_string(before) +
                " (the filter is new or was lost, so it has no earlier count)";
  throw Failure(Code::kLimitExceeded,
                "the rebuild has about " + std::to_string(counts.estimated) +
                    " keys, under half of " + compared +
                    ". Its source may have been cut short; if it is whole, "
                    "give the fewest keys to accept (--min-keys, min_keys over "
                    "HTTP, CommitAtLeast or commit_at_least)");
}

}  // namespace

std::string CheckKeyCounts(const KeyCounts& counts,
                           std::optional<uint64_t> min_keys) {
  if (min_keys) {
    CheckMinimum(counts, *min_keys);
  } else {
    CheckHalfIsLeft(counts);
  }
  if (!counts.replaced || 2 * counts.estimated >= *counts.replaced) return {};
  return "the rebuild took the filter from about " +
         std::to_string(*counts.replaced) + " keys to about " +
         std::to_string(counts.estimated) + ", which its minimum allows";
}

}  // namespace bloomline::redis::internal
