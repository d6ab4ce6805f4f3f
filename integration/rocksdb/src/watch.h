#ifndef BLOOMLINE_ROCKSDB_SRC_WATCH_H_
#define BLOOMLINE_ROCKSDB_SRC_WATCH_H_

#include <rocksdb/comparator.h>

#include <atomic>
#include <cstdint>

#include "key_order.h"

namespace bloomline::internal {

// What one call of UseBudget() knows about its column family.
struct Watch {
  KeyOrder order() const { return KeyOrder(is_ordered ? comparator : nullptr); }

  uint32_t source = 0;        // Signs the samples of its readers.
  uint64_t first_sample = 0;  // Sampler::count() when it was made.
  bool has_partitions = false;
  bool is_universal = false;

  // It may be destroyed once the family's database is closed.
  const rocksdb::Comparator* comparator = nullptr;
  // Cleared for good if the samples may hold what `comparator` cannot compare.
  std::atomic<bool> is_ordered{true};
};

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_WATCH_H_
