#ifndef BLOOMLINE_ROCKSDB_SRC_ENGINE_BATCH_KEYS_H_
#define BLOOMLINE_ROCKSDB_SRC_ENGINE_BATCH_KEYS_H_

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>

#include "engine/table_reader.h"

namespace bloomline::internal {

// The keys that a MultiGet still seeks in one file, without their timestamps.
//
// They lie in private structs that only a real MultiGet makes, so the check at
// start-up cannot cover them. Instead we use them only after we have once found
// there the very keys that RocksDB then gave to a filter.
class BatchKeys {
 public:
  static constexpr size_t kMost = 32;

  static bool can_be_read() {
    return is_confirmed_.load(std::memory_order_relaxed);
  }

  // `keys` are what RocksDB has taken from `range` for a whole-key filter.
  static void Confirm(const TableReader::KeyRange* range, int count,
                      rocksdb::Slice** keys) {
    // Both structs are on the stack of the MultiGet.
    constexpr uintptr_t kMostDistance = 1 << 20;
    const auto& fields = *reinterpret_cast<const Range*>(range);
    const auto context = reinterpret_cast<uintptr_t>(fields.context);
    if (context - reinterpret_cast<uintptr_t>(range) > kMostDistance ||
        fields.end > kMost) {
      return;
    }
    if (BatchKeys(range).Are(count, keys)) is_confirmed_ = true;
  }

  explicit BatchKeys(const TableReader::KeyRange* range) {
    const auto& fields = *reinterpret_cast<const Range*>(range);
    const uint64_t done =
        fields.context->found | fields.skipped | fields.invalid;
    for (size_t i = fields.start; i < fields.end; ++i) {
      if ((done >> i & 1) == 0)
        keys[count++] = &fields.context->sorted[i]->user_key;
    }
  }

  bool Are(int other_count, rocksdb::Slice** others) const {
    return count == other_count &&
           std::equal(others, others + count, keys.begin());
  }

  std::array<rocksdb::Slice*, kMost> keys;
  int count = 0;

 private:
  struct Key {
    std::array<const Opaque*, 2> others;
    rocksdb::Slice with_timestamp;
    rocksdb::Slice user_key;
  };
  struct Context {
    std::array<char, size_t{16} * 224> lookup_keys;
    std::array<Key*, kMost> sorted;
    size_t count;
    uint64_t found;
  };
  struct Range {
    const Context* context;
    size_t start;
    size_t end;
    uint64_t skipped;
    uint64_t invalid;
  };

  static inline std::atomic<bool> is_confirmed_{false};
};

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_ENGINE_BATCH_KEYS_H_
