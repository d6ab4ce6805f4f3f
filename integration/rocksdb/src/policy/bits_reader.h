#ifndef BLOOMLINE_ROCKSDB_SRC_POLICY_BITS_READER_H_
#define BLOOMLINE_ROCKSDB_SRC_POLICY_BITS_READER_H_

#include <algorithm>
#include <cstdint>
#include <string>

#include "bloomline/internal/filter_bits.h"
#include "bloomline/internal/key_hash.h"
#include "bloomline/rocksdb.h"
#include "policy/key_transform.h"

namespace bloomline::internal {

// Whether `block` may be one of RocksDB's own ("stock") filters.
bool MayBeStock(const rocksdb::Slice& block);

// Returns a reader for any filter block, ours or RocksDB's own. `block` must
// outlive the reader, but the policy need not. `transform` may be null. If
// memory runs out the result is null, which RocksDB takes as "maybe".
rocksdb::FilterBitsReader* NewBitsReader(
    const rocksdb::Slice& block, const NamedTransform* transform) noexcept;

// These two hash keys and probe a `Filter`, which has the hash calls of a
// Reader. They answer "maybe" if the transform throws.

template <typename Filter>
__attribute__((noinline)) bool ProbeUncommonKey(Filter& filter,
                                                const NamedTransform* transform,
                                                std::string_view key) noexcept
    try {
  std::string scratch;
  return filter.MayContainHash(transform ? transform->Hash(key, &scratch)
                                         : HashKey(key));
} catch (...) {
  return true;
}

template <typename Filter>
BLOOMLINE_INLINE bool ProbeKey(Filter& filter, const NamedTransform* transform,
                               const rocksdb::Slice& key) {
  return transform == nullptr && IsShort(key.ToStringView())
             ? filter.MayContainHash(HashKey(key.ToStringView()))
             : ProbeUncommonKey(filter, transform, key.ToStringView());
}

template <typename Filter>
void ProbeKeys(Filter& filter, const NamedTransform* transform, int count,
               rocksdb::Slice** keys, bool* answers) noexcept try {
  // The most keys that MultiGet passes at once.
  constexpr int kBatchSize = 32;
  std::string scratch;
  uint64_t hashes[kBatchSize];
  for (int start = 0; start < count; start += kBatchSize) {
    const int size = std::min(kBatchSize, count - start);
    for (int i = 0; i < size; ++i) {
      const std::string_view key = keys[start + i]->ToStringView();
      hashes[i] = transform ? transform->Hash(key, &scratch) : HashKey(key);
    }
    filter.MayContainHashBatch(hashes, size, answers + start);
  }
} catch (...) {
  std::fill_n(answers, count, true);
}

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_POLICY_BITS_READER_H_
