#ifndef BLOOMLINE_SEEK_H_
#define BLOOMLINE_SEEK_H_

// A seek filter answers "the first key at or after this target is at least
// this bound". It may underestimate that key, but never overestimates it. Keys
// are byte strings in bytewise order. The filter lives only in memory.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>

#include "bloomline/status.h"

namespace bloomline {

// Immutable, so any number of threads may share one. It keeps no pointer to
// the keys.
//
//   SeekFilter filter;
//   Status status = SeekFilter::Build(keys.data(), keys.size(), 6, &filter);
//   char bound[64];
//   size_t size;
//   if (filter.LowerBound(target, bound, sizeof(bound), &size) ==
//       SeekFilter::Bound::kAbove) {
//     // No key lies from `target` up to, but not including, the bound.
//   }
class SeekFilter {
 public:
  // Each step of precision costs about one more bit per entry, and on hashes
  // halves the doubt. The thinnest filter has precision 0.
  static constexpr int kMaxPrecision = 48;

  enum class Bound {
    kUnknown,  // The first key at or after the target may be the target itself.
    kAbove,    // The target < the bound <= that key.
    kNone,     // No key is at or after the target.
  };

  // Knows nothing, and always answers kUnknown. So does one that was moved
  // from.
  SeekFilter() noexcept = default;

  // The keys must ascend; they may repeat, and have any length. On failure
  // `*filter` is unchanged.
  static Status Build(const std::string_view* keys, size_t count, int precision,
                      SeekFilter* filter) noexcept;

  // Makes a filter of a lower precision, without the keys. A precision that is
  // not lower gives a copy. `thinner` may be this filter, and is unchanged on
  // failure.
  Status Thin(int precision, SeekFilter* thinner) const noexcept;

  // Allocates nothing. The bound is cut to `capacity` bytes; if the cut one is
  // not above `target`, the answer is kUnknown. `*bound_size` is 0 unless the
  // answer is kAbove. `bound` must not overlap `target`.
  Bound LowerBound(std::string_view target, char* bound, size_t capacity,
                   size_t* bound_size) const noexcept;

  // The range runs from `low` up to, but not including, `high`.
  bool MayContainRange(std::string_view low,
                       std::string_view high) const noexcept;

  int precision() const noexcept;

  // All of its heap, which is one allocation.
  size_t memory_bytes() const noexcept;

 private:
  std::unique_ptr<uint64_t[]> words_;
};

}  // namespace bloomline

#endif  // BLOOMLINE_SEEK_H_
