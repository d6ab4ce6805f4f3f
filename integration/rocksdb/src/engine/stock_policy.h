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

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_ENGINE_STOCK_POLICY_H_
