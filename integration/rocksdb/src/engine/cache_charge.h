#ifndef BLOOMLINE_ROCKSDB_SRC_ENGINE_CACHE_CHARGE_H_
#define BLOOMLINE_ROCKSDB_SRC_ENGINE_CACHE_CHARGE_H_

#include <cstddef>
#include <memory>
#include <vector>

#include "engine/cache_entries.h"

namespace bloomline::internal {

// Makes memory count against a block cache, by pinning empty entries there.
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

  size_t bytes() const { return entries_.size() * entry_bytes_; }

 private:
  using Insert = rocksdb::Status (*)(rocksdb::Cache&, const rocksdb::Slice&,
                                     char*, size_t, rocksdb::Cache::Handle**);

  CacheCharge(std::shared_ptr<rocksdb::Cache> cache, Insert insert,
              size_t entry_bytes);

  bool PinEntry() noexcept;

  const std::shared_ptr<rocksdb::Cache> cache_;  // Null if nothing is charged.
  const Insert insert_;
  const size_t entry_bytes_;
  std::vector<rocksdb::Cache::Handle*> entries_;
};

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_ENGINE_CACHE_CHARGE_H_
