#include "engine/cache_shards.h"

#include <rocksdb/cache.h>

#include <cstdlib>
#include <string>
#include <string_view>

#include "engine/cache_entries.h"

namespace bloomline::internal {

// A cache tells of its shards and its secondary cache only in the text that it
// writes to the LOG.
size_t ShardBytes(const rocksdb::Cache& cache) {
  constexpr std::string_view kLabel = "num_shard_bits : ";
  const std::string text = cache.GetPrintableOptions();
  const size_t label = text.find(kLabel);
  if (label == std::string::npos) return cache.GetCapacity();
  return cache.GetCapacity() >> std::atoi(&text[label + kLabel.size()]);
}

size_t SecondaryCacheBytes(const rocksdb::Cache& cache) {
  constexpr std::string_view kLabel = " capacity : ";
  const std::string text = cache.GetPrintableOptions();
  const size_t label = text.find(kLabel, text.find("secondary_cache:"));
  if (label == std::string::npos) return 0;
  return std::strtoull(&text[label + kLabel.size()], nullptr, 10);
}

namespace {

bool IsPinned(rocksdb::PinningTier tier,
              const rocksdb::BlockBasedTableOptions& options,
              bool may_be_flushed) {
  switch (tier) {
    case rocksdb::PinningTier::kAll:
      return true;
    case rocksdb::PinningTier::kFlushedAndSimilar:
      return may_be_flushed;
    case rocksdb::PinningTier::kFallback:
      return may_be_flushed && options.pin_l0_filter_and_index_blocks_in_cache;
    default:
      return false;
  }
}

}  // namespace

bool PinsWholeBlocks(const rocksdb::BlockBasedTableOptions& options,
                     bool may_be_flushed) {
  return IsPinned(options.metadata_cache_options.unpartitioned_pinning, options,
                  may_be_flushed);
}

bool PinsPartitions(const rocksdb::BlockBasedTableOptions& options,
                    bool may_be_flushed) {
  return IsPinned(options.metadata_cache_options.partition_pinning, options,
                  may_be_flushed);
}

bool OutgrowsCacheShard(const rocksdb::BlockBasedTableOptions& options,
                        const rocksdb::TableProperties& file, int level) {
  const bool is_partitioned =
      options.partition_filters && file.index_partitions > 0;
  return options.cache_index_and_filter_blocks && options.block_cache &&
         !is_partitioned && !PinsWholeBlocks(options, level == 0) &&
         file.filter_size > ShardBytes(*options.block_cache);
}

}  // namespace bloomline::internal
