#ifndef BLOOMLINE_ROCKSDB_SRC_CACHE_CHARGE_H_
#define BLOOMLINE_ROCKSDB_SRC_CACHE_CHARGE_H_

#include <rocksdb/cache.h>

#include <cstddef>
#include <memory>
#include <vector>

#include "bloomline/internal/filter_bits.h"
#include "bloomline/rocksdb.h"

#if BLOOMLINE_ROCKSDB_SINCE(8, 0)
#include <rocksdb/advanced_cache.h>
#endif

namespace bloomline::internal {

// Makes a builder's memory count against the block cache, by pinning empty
// entries there. It does nothing unless the table options ask for that.
class CacheCharge {
 public:
  explicit CacheCharge(const rocksdb::BlockBasedTableOptions& options);
  CacheCharge(const CacheCharge&) = delete;
  CacheCharge& operator=(const CacheCharge&) = delete;
  ~CacheCharge() { Set(0); }

  // Charges `bytes`, rounded up, or as much as a strict cache has room for.
  void Set(size_t bytes) noexcept;

 private:
  bool PinEntry() noexcept;

  std::shared_ptr<rocksdb::Cache> cache_;  // Null if nothing is charged.
  std::vector<rocksdb::Cache::Handle*> entries_;
};

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_CACHE_CHARGE_H_
