#ifndef BLOOMLINE_ROCKSDB_SRC_ENGINE_TABLE_OPTIONS_H_
#define BLOOMLINE_ROCKSDB_SRC_ENGINE_TABLE_OPTIONS_H_

#include <rocksdb/options.h>
#include <rocksdb/table.h>
#include <rocksdb/table_properties.h>

#include <cstdint>

#include "bloomline/rocksdb.h"

namespace bloomline::internal {

// Null if `options` has another table format.
inline const rocksdb::BlockBasedTableOptions* BlockBasedOptionsOf(
    const rocksdb::ColumnFamilyOptions& options) {
  if (options.table_factory == nullptr) return nullptr;
  return options.table_factory->GetOptions<rocksdb::BlockBasedTableOptions>();
}

// The number of keys and prefixes in a file's filter. For a file that does not
// say, the number of its entries other than range deletions.
inline uint64_t FilterKeysOf(const rocksdb::TableProperties& table) {
  return table.filter_size > 0 && table.num_filter_entries > 0
             ? table.num_filter_entries
             : table.num_entries - table.num_range_deletions;
}

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_ENGINE_TABLE_OPTIONS_H_
