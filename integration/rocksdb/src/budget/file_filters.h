#ifndef BLOOMLINE_ROCKSDB_SRC_BUDGET_FILE_FILTERS_H_
#define BLOOMLINE_ROCKSDB_SRC_BUDGET_FILE_FILTERS_H_

#include <atomic>
#include <cstdint>
#include <memory>

#include "budget/held_blocks.h"
#include "memory/pooled_filter.h"

namespace bloomline::internal {

// A file's filter, or one partition of it.
struct FileFilter : PooledFilter {
  using PooledFilter::PooledFilter;

  // Counts the probes that lacked a copy, to space the attempts to load one.
  std::atomic<uint16_t> unanswered_probes{0};
  // 0 for a whole filter, until RocksDB has asked for it.
  std::atomic<BlockId> id{0};
};

// The partitions of one file's filter that RocksDB has asked for. Any number of
// threads may find and add them, without a lock.
class FilterPartitions {
 public:
  struct Partition : FileFilter {
    using FileFilter::FileFilter;
    Partition* next = nullptr;
  };

  explicit FilterPartitions(uint64_t stored_bytes) {
    // A stored partition has about this size, by default.
    constexpr uint64_t kBytesPerBucket = 8 << 10;
    while (mask_ < stored_bytes / kBytesPerBucket) mask_ = 2 * mask_ + 1;
    buckets_ = std::make_unique<Bucket[]>(mask_ + 1);
  }
  ~FilterPartitions() {
    ForEach([](Partition& partition) { delete &partition; });
  }

  // Sets `*is_added` if the result is new. Throws std::bad_alloc.
  FileFilter& FindOrAdd(BlockId id, FilterGroup& group, bool* is_added) {
    // The low bits of an id are those of the block's offset in its file.
    Bucket& bucket = buckets_[(id * 0x9E3779B97F4A7C15 >> 40) & mask_];
    std::unique_ptr<Partition> added;
    for (Partition* first = bucket.load();;) {
      for (Partition* it = first; it != nullptr; it = it->next) {
        if (it->id == id) return *it;
      }
      if (added == nullptr) added = std::make_unique<Partition>(group);
      added->id = id;
      added->next = first;
      if (bucket.compare_exchange_strong(first, added.get())) break;
    }
    ++size_;
    *is_added = true;
    return *added.release();
  }

  // `visit` may delete the partition, if this object is not used again.
  template <typename Visit>
  void ForEach(const Visit& visit) const {
    for (size_t i = 0; i <= mask_; ++i) {
      for (Partition* it = buckets_[i].load(); it != nullptr;) {
        visit(*std::exchange(it, it->next));
      }
    }
  }

  size_t size() const { return size_; }
  size_t bucket_bytes() const { return (mask_ + 1) * sizeof(Bucket); }

 private:
  using Bucket = std::atomic<Partition*>;

  std::unique_ptr<Bucket[]> buckets_;
  size_t mask_ = 0;
  std::atomic<size_t> size_{0};
};

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_BUDGET_FILE_FILTERS_H_
