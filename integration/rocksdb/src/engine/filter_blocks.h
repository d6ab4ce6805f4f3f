#ifndef BLOOMLINE_ROCKSDB_SRC_ENGINE_FILTER_BLOCKS_H_
#define BLOOMLINE_ROCKSDB_SRC_ENGINE_FILTER_BLOCKS_H_

// Reads the filter blocks of an SST file, for which RocksDB has no call.

#include <rocksdb/options.h>
#include <rocksdb/table_properties.h>

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "bloomline/rocksdb.h"

namespace bloomline::internal {

using FilterBlockVisitor = std::function<void(std::string_view block)>;

// Opens the file anew, and visits its full filter or each partition, after
// RocksDB has verified the checksum. A block that cannot be read is left out.
// If `visit` is null, only the properties are read. This reads no index and no
// range deletion, and touches none of the family's caches or statistics.
rocksdb::Status ReadFilterBlocks(
    const rocksdb::Options& family, const std::string& path,
    const FilterBlockVisitor& visit,
    std::shared_ptr<const rocksdb::TableProperties>* properties = nullptr);

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_ENGINE_FILTER_BLOCKS_H_
