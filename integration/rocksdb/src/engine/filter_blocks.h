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

// What it takes to open a family's files. No comparator is needed.
struct FileOpening {
  rocksdb::Env* env;
  bool use_direct_reads;
  // A file does not open without it, although no filter is compressed.
  std::shared_ptr<void> compression_manager;
};

// Null before RocksDB 10.4, which has no such class.
std::shared_ptr<void> CompressionManagerOf(
    const rocksdb::ColumnFamilyOptions& options);

inline FileOpening FileOpeningOf(const rocksdb::Options& options) {
  return {options.env, options.use_direct_reads, CompressionManagerOf(options)};
}

// `cache_key` is the key that the block has in any block cache. RocksDB derives
// it from the file's unique id, so it proves which file the block is from.
struct FilterBlockVisitor {
  // Whether to read the block. If null, all are read.
  std::function<bool(const rocksdb::Slice& cache_key)> wants;
  // If null, only the file's properties are read.
  std::function<void(const rocksdb::Slice& cache_key, std::string_view block)>
      visit;
};

// Visits the full filter, or each partition, after RocksDB has verified its
// checksum. A block that cannot be read is left out. This reads no index and no
// range deletion, and touches none of the family's caches or statistics.
rocksdb::Status ReadFilterBlocks(
    const FileOpening& opening, const std::string& path,
    const FilterBlockVisitor& visitor,
    std::shared_ptr<const rocksdb::TableProperties>* properties = nullptr);

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_ENGINE_FILTER_BLOCKS_H_
