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

// Whether the options ask for memory of this role to count against the cache.
inline bool IsCharged(const rocksdb::BlockBasedTableOptions& options,
                      rocksdb::CacheEntryRole role) {
  using Decision = rocksdb::CacheEntryRoleOptions::Decision;
  const rocksdb::CacheUsageOptions& usage = options.cache_usage_options;
  const auto found = usage.options_overrides.find(role);
  const bool is_overridden = found != usage.options_overrides.end() &&
                             found->second.charged != Decision::kFallback;
  return (is_overridden ? found->second : usage.options).charged ==
         Decision::kEnabled;
}

// Whether the file's filter has its whole keys, and not only their prefixes.
inline bool HasWholeKeys(const rocksdb::TableProperties& table) {
  const auto found = table.user_collected_properties.find(
      rocksdb::BlockBasedTablePropertyNames::kWholeKeyFiltering);
  return found != table.user_collected_properties.end() && found->second == "1";
}

// False only if the file's properties show that it has no compression
// dictionary.
inline bool MayHaveDictionary(const rocksdb::TableProperties& table) {
  return table.compression_options.find("max_dict_bytes=0;") ==
         std::string::npos;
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
