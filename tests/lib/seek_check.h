#ifndef BLOOMLINE_TESTS_LIB_SEEK_CHECK_H_
#define BLOOMLINE_TESTS_LIB_SEEK_CHECK_H_

#include <algorithm>
#include <string>
#include <vector>

#include "bloomline/seek.h"

namespace bloomline::test {

// Whether a filter of the sorted `keys` keeps its promises about `target`.
inline bool IsSound(const SeekFilter& filter,
                    const std::vector<std::string>& keys,
                    const std::string& target, size_t capacity) {
  const auto next = std::lower_bound(keys.begin(), keys.end(), target);
  const bool has_next = next != keys.end();
  if (has_next && !filter.MayContainRange(target, *next + '\0')) return false;

  // It has no spare byte, so a sanitizer sees any write past the capacity.
  std::vector<char> buffer(capacity);
  size_t size = 1;
  const SeekFilter::Bound answer =
      filter.LowerBound(target, buffer.data(), capacity, &size);
  if (answer == SeekFilter::Bound::kUnknown) return size == 0;
  if (answer == SeekFilter::Bound::kNone) return size == 0 && !has_next;
  const std::string_view bound(buffer.data(), size);
  return size <= capacity && bound > target && has_next && bound <= *next &&
         !filter.MayContainRange(target, bound);
}

}  // namespace bloomline::test

#endif  // BLOOMLINE_TESTS_LIB_SEEK_CHECK_H_
