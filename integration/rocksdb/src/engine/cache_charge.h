#ifndef BLOOMLINE_ROCKSDB_SRC_ENGINE_CACHE_CHARGE_H_
#define BLOOMLINE_ROCKSDB_SRC_ENGINE_CACHE_CHARGE_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "engine/cache_entries.h"

namespace bloomline::internal {

// Makes memory count against a block cache, by putting empty entries there.
class CacheCharge {
 public:
  // For a builder's memory. It does nothing unless the options ask for that.
  static CacheCharge ForConstruction(
      const rocksdb::BlockBasedTableOptions& options);

  // For filters that would otherwise be in `cache` themselves.
  static CacheCharge ForFilters(std::shared_ptr<rocksdb::Cache> cache);

  CacheCharge(const CacheCharge&) = delete;
  CacheCharge& operator=(const CacheCharge&) = delete;
  ~CacheCharge() { Set(0); }

  // Charges `bytes`, rounded up, or as much as a strict cache has room for.
  void Set(size_t bytes) noexcept;

  // Evictable entries are not pinned, and so must be renewed now and then. A
  // change takes back what was charged.
  void SetEvictable(bool is_evictable) noexcept;
  void RenewSome() noexcept;

  size_t entry_bytes() const { return entry_bytes_; }
  size_t bytes() const { return entries_.size() * entry_bytes_; }

 private:
  using Insert = rocksdb::Status (*)(rocksdb::Cache&, const rocksdb::Slice&,
                                     void*, size_t, rocksdb::Cache::Handle**);

  struct Entry {
    rocksdb::Slice key() const {
      return {reinterpret_cast<const char*>(key_words), sizeof(key_words)};
    }

    uint64_t key_words[2];
    rocksdb::Cache::Handle* handle;  // Null if it is evictable.
  };

  CacheCharge(std::shared_ptr<rocksdb::Cache> cache, Insert insert,
              size_t entry_bytes);

  bool InsertEntry(Entry& entry);

  const std::shared_ptr<rocksdb::Cache> cache_;  // Null if nothing is charged.
  const Insert insert_;
  const size_t entry_bytes_;
  std::vector<Entry> entries_;
  bool is_evictable_ = false;
  size_t next_to_renew_ = 0;
};

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_ENGINE_CACHE_CHARGE_H_
