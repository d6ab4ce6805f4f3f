#ifndef BLOOMLINE_ROCKSDB_SRC_BUDGET_STAND_IN_INDEX_H_
#define BLOOMLINE_ROCKSDB_SRC_BUDGET_STAND_IN_INDEX_H_

#include <atomic>
#include <cstdint>
#include <utility>

#include "bloomline/internal/key_hash.h"
#include "budget/stand_in.h"

namespace bloomline::internal {

// The stand-ins of one file by cache key: one, or one for each partition. Any
// number of threads may read it, without a lock, while one adds to it.
class StandInIndex {
 public:
  explicit StandInIndex(uint64_t file_bytes) {
    // A partition's few thousand keys take about this much of a file.
    constexpr uint64_t kFileBytesPerBucket = 256 << 10;
    while (file_bytes >> bucket_bits_ > kFileBytesPerBucket) ++bucket_bits_;
  }
  ~StandInIndex() { delete[] buckets_.load(); }

  StandIn* Find(const rocksdb::Slice& key) const {
    StandIn* it = first_.load(std::memory_order_acquire);
    if (it == nullptr || it->key() == key) return it;
    const Bucket* const buckets = buckets_.load(std::memory_order_acquire);
    if (buckets == nullptr) return nullptr;
    it = buckets[BucketOf(key)].load(std::memory_order_acquire);
    while (it != nullptr && it->key() != key) it = it->next_;
    return it;
  }

  // After this, Add() throws only if `make` does.
  void PrepareForMany() {
    if (buckets_.load() == nullptr) {
      buckets_ = new Bucket[size_t{1} << bucket_bits_]();
    }
  }

  // `make` returns the new stand-in. Nothing throws after it has been called.
  template <typename Make>
  StandIn& Add(const rocksdb::Slice& key, const Make& make) {
    if (first_.load() != nullptr) PrepareForMany();
    Bucket& bucket =
        first_.load() == nullptr ? first_ : buckets_.load()[BucketOf(key)];
    StandIn* const added = make();
    added->next_ = bucket.load();
    bucket = added;
    return *added;
  }

  size_t heap_bytes() const {
    return buckets_.load() != nullptr ? sizeof(Bucket) << bucket_bits_ : 0;
  }

  // `visit` may delete the stand-in, if the index is not used again.
  template <typename Visit>
  void ForEach(const Visit& visit) const {
    const auto visit_bucket = [&](const Bucket& bucket) {
      for (StandIn* it = bucket.load(); it != nullptr;) {
        visit(*std::exchange(it, it->next_));
      }
    };
    visit_bucket(first_);
    const Bucket* const buckets = buckets_.load();
    for (size_t i = 0; buckets != nullptr && i >> bucket_bits_ == 0; ++i) {
      visit_bucket(buckets[i]);
    }
  }

 private:
  using Bucket = std::atomic<StandIn*>;

  size_t BucketOf(const rocksdb::Slice& key) const {
    return HashKey(key.ToStringView()) & ((size_t{1} << bucket_bits_) - 1);
  }

  Bucket first_{nullptr};
  std::atomic<Bucket*> buckets_{nullptr};  // For all but the first.
  uint8_t bucket_bits_ = 0;
};

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_BUDGET_STAND_IN_INDEX_H_
