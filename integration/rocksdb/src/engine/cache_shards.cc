#include "engine/cache_shards.h"

#include <rocksdb/cache.h>

#include <cstdlib>
#include <string>
#include <string_view>

#include "engine/cache_entries.h"

namespace bloomline::internal {

// A cache tells its number of shards only in the text that it writes to the
// LOG.
size_t ShardBytes(const rocksdb::Cache& cache) {
  constexpr std::string_view kLabel = "num_shard_bits : ";
  const std::string text = cache.GetPrintableOptions();
  const size_t label = text.find(kLabel);
  if (label == std::string::npos) return cache.GetCapacity();
  return cache.GetCapacity() >> std::atoi(&text[label + kLabel.size()]);
}

namespace {

bool IsPinned(const rocksdb::BlockBasedTableOptions& options, int level) {
  switch (options.metadata_cache_options.unpartitioned_pinning) {
    case rocksdb::PinningTier::kAll:
      return true;
    case rocksdb::PinningTier::kFlushedAndSimilar:
      return level == 0;
    case rocksdb::PinningTier::kFallback:
      return level == 0 && options.pin_l0_filter_and_index_blocks_in_cache;
    default:
      return false;
  }
}

}  // namespace

bool OutgrowsCacheShard(const rocksdb::BlockBasedTableOptions& options,
                        const rocksdb::TableProperties& file, int level) {
  const bool is_partitioned =
      options.partition_filters && file.index_partitions > 0;
  return options.cache_index_and_filter_blocks && options.block_cache &&
         !is_partitioned && !IsPinned(options, level) &&
         file.filter_size > ShardBytes(*options.block_cache);
}

}  // namespace bloomline::internal
