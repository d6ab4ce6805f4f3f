#ifndef BLOOMLINE_ROCKSDB_SRC_ENGINE_TABLE_FILTER_H_
#define BLOOMLINE_ROCKSDB_SRC_ENGINE_TABLE_FILTER_H_

// ReadOptions::table_filter is a function, and from RocksDB 11.9 a pointer to
// one.

#include <rocksdb/options.h>

#include <functional>
#include <utility>

#include "bloomline/internal/filter_bits.h"
#include "bloomline/rocksdb.h"

namespace bloomline::internal {

using TableFilter = std::function<bool(const rocksdb::TableProperties&)>;
using TableFilterOption = decltype(rocksdb::ReadOptions::table_filter);

inline bool Passes(const TableFilterOption& filter,
                   const rocksdb::TableProperties& table) {
#if BLOOMLINE_ROCKSDB_SINCE(11, 9)
  return filter == nullptr || !*filter || (*filter)(table);
#else
  return !filter || filter(table);
#endif
}

// `*storage` must outlive every iterator that is made with `*options`.
inline void SetTableFilter(TableFilter filter, TableFilter* storage,
                           rocksdb::ReadOptions* options) {
  *storage = std::move(filter);
#if BLOOMLINE_ROCKSDB_SINCE(11, 9)
  options->table_filter = storage;
#else
  options->table_filter = *storage;
#endif
}

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_ENGINE_TABLE_FILTER_H_
