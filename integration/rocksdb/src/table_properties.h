#ifndef BLOOMLINE_ROCKSDB_SRC_TABLE_PROPERTIES_H_
#define BLOOMLINE_ROCKSDB_SRC_TABLE_PROPERTIES_H_

#include <rocksdb/options.h>
#include <rocksdb/table_properties.h>

#include <memory>
#include <string>

#include "bloomline/rocksdb.h"

namespace bloomline::internal {

// The number of keys and prefixes in a file's filter. For a file without a
// filter, the number of its entries other than range deletions.
inline uint64_t FilterKeysOf(const rocksdb::TableProperties& table) {
  return table.filter_size > 0 ? table.num_filter_entries
                               : table.num_entries - table.num_range_deletions;
}

// Reads table files' properties, but not their indexes or filters. RocksDB's
// own call needs a column family's handle, which an event listener never gets.
class PropertiesReader {
 public:
  PropertiesReader(rocksdb::Env* env, const rocksdb::Comparator* comparator);

  // Null if the file cannot be read, as after a compaction has deleted it.
  std::shared_ptr<const rocksdb::TableProperties> Read(
      const std::string& path) const;

 private:
  rocksdb::Options options_;
};

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_TABLE_PROPERTIES_H_
