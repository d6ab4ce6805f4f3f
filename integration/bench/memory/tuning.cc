#include "memory/tuning.h"

#include <fmt/core.h>

#include <utility>

#include "bloomline/internal/filter_bits.h"
#include "subjects/policies.h"

namespace bloomline::bench {
namespace {

// What an expert writes on RocksDB's public interface.
class RibbonByLevel final : public rocksdb::FilterPolicy {
 public:
  RibbonByLevel(int upper_bits, int last_bits)
      : upper_(rocksdb::NewRibbonFilterPolicy(upper_bits, -1)),
        last_(rocksdb::NewRibbonFilterPolicy(last_bits, -1)) {}

  const char* Name() const override { return "RibbonByLevel"; }
  const char* CompatibilityName() const override {
    return last_->CompatibilityName();
  }
  rocksdb::FilterBitsBuilder* GetBuilderWithContext(
      const rocksdb::FilterBuildingContext& file) const override {
    return (file.is_bottommost ? last_ : upper_)->GetBuilderWithContext(file);
  }
  rocksdb::FilterBitsReader* GetFilterBitsReader(
      const rocksdb::Slice& block) const override {
    return last_->GetFilterBitsReader(block);
  }

 private:
  const std::unique_ptr<const FilterPolicy> upper_;
  const std::unique_ptr<const FilterPolicy> last_;
};

}  // namespace

std::string DescribeFiles(const Tuning& tuning) {
  // Every budget writes the same files.
  if (!tuning.spec.empty()) return tuning.spec.substr(0, tuning.spec.find(':'));
  constexpr const char* kPartitions[] = {"no partitions", "index partitions",
                                         "index and filter partitions"};
  return fmt::format("Ribbon {} and in the last level {}, {}, interval {}",
                     tuning.upper_bits, tuning.last_bits,
                     kPartitions[tuning.partitions],
                     tuning.index_restart_interval);
}

std::string Describe(const Tuning& tuning, CacheKind cache) {
  std::string text = tuning.spec.empty() ? DescribeFiles(tuning) : tuning.spec;
  if (tuning.pins_all != 0) text += ", pinned";
  if (cache != CacheKind::kLru) return text;
  return fmt::format("{}, high_pri_pool_ratio {}", text,
                     tuning.high_pri_percent / 100.0);
}

std::shared_ptr<rocksdb::Cache> NewCache(const Tuning& tuning, Memory memory) {
  if (memory.cache == CacheKind::kHyperClock) {
    // Earlier releases cannot size their table by themselves.
    constexpr size_t kEntryBytes = BLOOMLINE_ROCKSDB_SINCE(8, 7) ? 0 : 3000;
    return rocksdb::HyperClockCacheOptions(memory.bytes, kEntryBytes)
        .MakeSharedCache();
  }
  rocksdb::LRUCacheOptions cache;
  cache.capacity = memory.bytes;
  cache.high_pri_pool_ratio = tuning.high_pri_percent / 100.0;
  return rocksdb::NewLRUCache(cache);
}

rocksdb::BlockBasedTableOptions TableOptionsFor(
    const Tuning& tuning, std::shared_ptr<rocksdb::Cache> cache) {
  rocksdb::BlockBasedTableOptions table;
  table.block_cache = std::move(cache);
  table.cache_index_and_filter_blocks = true;
  if (tuning.spec.empty()) {
    table.filter_policy =
        std::make_shared<RibbonByLevel>(tuning.upper_bits, tuning.last_bits);
  } else if (tuning.spec == kDefaultSpec) {
    table.filter_policy.reset(rocksdb::NewBloomFilterPolicy(10));
  }
  if (tuning.partitions != Tuning::kNone) {
    table.index_type = rocksdb::BlockBasedTableOptions::kTwoLevelIndexSearch;
  }
  table.partition_filters = tuning.partitions == Tuning::kIndexAndFilter;
  table.index_block_restart_interval = tuning.index_restart_interval;
  if (tuning.pins_all != 0) {
    rocksdb::MetadataCacheOptions& pinning = table.metadata_cache_options;
    pinning.partition_pinning = pinning.unpartitioned_pinning =
        rocksdb::PinningTier::kAll;
  }
  return table;
}

}  // namespace bloomline::bench
