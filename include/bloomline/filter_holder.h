#ifndef BLOOMLINE_FILTER_HOLDER_H_
#define BLOOMLINE_FILTER_HOLDER_H_

#include <mutex>

#include "bloomline/filter.h"

namespace bloomline {

// Swaps in a rebuilt filter while readers go on. Any number of threads may
// share a holder. Until the first Swap() its filter answers "maybe".
//
// All that Get() returns share one filter, so add to them only if it is
// FilterKind::kConcurrent.
class FilterHolder {
 public:
  // The present filter itself, not a copy. It stays valid whatever is swapped
  // in later. This takes a lock briefly, so call it once for a batch of keys.
  Filter Get() const noexcept;

  // Returns the filter that `next` replaces, which is freed with its last user.
  // Keys are not carried over: while you rebuild, add new ones to both filters.
  Filter Swap(Filter next) noexcept;

 private:
  mutable std::mutex mutex_;
  Filter filter_;
};

}  // namespace bloomline

#endif  // BLOOMLINE_FILTER_HOLDER_H_
