#ifndef BLOOMLINE_ROCKSDB_SRC_WATCH_H_
#define BLOOMLINE_ROCKSDB_SRC_WATCH_H_

#include <rocksdb/comparator.h>

#include <atomic>
#include <cstdint>

#include "key_order.h"

namespace bloomline::internal {

// What one call of UseBudget() records about its column family. The family's
// filter policy and the budget share it.
struct Watch {
  KeyOrder order() const { return KeyOrder(is_ordered ? comparator : nullptr); }

  uint32_t source = 0;        // Marks this family's samples.
  uint64_t first_sample = 0;  // Sampler::count() when it was made.
  bool has_partitions = false;
  bool is_universal = false;

  // It may be destroyed once the family's database is closed.
  const rocksdb::Comparator* comparator = nullptr;
  // Cleared, and never set again, if the samples may hold keys or prefixes that
  // `comparator` cannot safely compare.
  std::atomic<bool> is_ordered{true};
};

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_WATCH_H_
