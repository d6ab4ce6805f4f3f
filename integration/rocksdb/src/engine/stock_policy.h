#ifndef BLOOMLINE_ROCKSDB_SRC_ENGINE_STOCK_POLICY_H_
#define BLOOMLINE_ROCKSDB_SRC_ENGINE_STOCK_POLICY_H_

#include <rocksdb/filter_policy.h>

#include "bloomline/rocksdb.h"

namespace bloomline::internal {

// Reads any of RocksDB's own filters, whatever their bits per key.
inline const rocksdb::FilterPolicy& StockPolicy() {
  static const rocksdb::FilterPolicy* const policy =
      rocksdb::NewBloomFilterPolicy(10);
  return *policy;
}

// Builds no filter. RocksDB shows it the blocks that a stock policy would get.
class ReadOnlyPolicy : public rocksdb::FilterPolicy {
 public:
  const char* CompatibilityName() const override {
    return StockPolicy().CompatibilityName();
  }

  rocksdb::FilterBitsBuilder* GetBuilderWithContext(
      const rocksdb::FilterBuildingContext& /*context*/) const override {
    return nullptr;
  }
};

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_ENGINE_STOCK_POLICY_H_
