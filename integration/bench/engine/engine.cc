#include "engine/engine.h"

#include <rocksdb/cache.h>
#include <rocksdb/slice_transform.h>
#include <rocksdb/statistics.h>

#include <filesystem>

#include "bloomline/rocksdb_scan.h"

namespace bloomline::bench {
namespace {

rocksdb::BlockBasedTableOptions TableOptions(const Policy& policy,
                                             const KeySet& keys,
                                             const DatabaseOptions& options) {
  rocksdb::BlockBasedTableOptions table = TableOptionsFor(policy);
  rocksdb::LRUCacheOptions cache;
  cache.capacity = options.cache_bytes;
  // Aligned blocks help the stock Bloom as much as ours, so all get them.
  cache.memory_allocator = NewAlignedAllocator();
  if (options.small_cache) {
    // Just what a 10-bit Bloom filter's bits take. The index and the latest
    // data blocks need room as well.
    cache.capacity = keys.size() * 10 / 8;
    cache.high_pri_pool_ratio = 0.95;
    table.partition_filters = true;
    table.index_type = rocksdb::BlockBasedTableOptions::kTwoLevelIndexSearch;
    table.cache_index_and_filter_blocks = true;
  }
  table.block_cache = rocksdb::NewLRUCache(cache);
  return table;
}

}  // namespace

rocksdb::Options BaseOptions(const Policy& policy, const KeySet& keys,
                             const DatabaseOptions& options) {
  rocksdb::Options open;
  open.create_if_missing = true;
  open.max_open_files = options.max_open_files;
  open.optimize_filters_for_hits = policy.optimizes_for_hits;
  open.table_factory.reset(
      rocksdb::NewBlockBasedTableFactory(TableOptions(policy, keys, options)));
  if (policy.prefix_length > 0) {
    open.prefix_extractor.reset(
        rocksdb::NewFixedPrefixTransform(policy.prefix_length));
  }
  if (!policy.scan_rule.empty()) {
    Require(UseScanFilter(policy.scan_rule, &open), "cannot use the scan rule");
  }
  return open;
}

std::string LinkStore(const std::string& path, const std::string& folder) {
  namespace fs = std::filesystem;
  for (const fs::path& file : fs::directory_iterator(path)) {
    const fs::path copy = folder / file.filename();
    if (file.extension() == ".sst") {
      fs::create_hard_link(file, copy);
    } else {
      fs::copy_file(file, copy);
    }
  }
  return folder;
}

// Pausing waits for the jobs that are scheduled, and continuing schedules the
// next. "Compaction pending" would not do: universal compaction can leave it
// set.
void AwaitCompactions(rocksdb::DB& db) {
  uint64_t version = 0;
  for (uint64_t before = 1; version != before;) {
    before = version;
    Require(db.PauseBackgroundWork(), "cannot pause");
    db.GetIntProperty(rocksdb::DB::Properties::kCurrentSuperVersionNumber,
                      &version);
    Require(db.ContinueBackgroundWork(), "cannot continue");
  }
  uint64_t errors = 0;
  db.GetIntProperty(rocksdb::DB::Properties::kBackgroundErrors, &errors);
  if (errors > 0) Require(db.Resume(), "a compaction failed");
}

size_t CountSortedRuns(rocksdb::DB& db) {
  rocksdb::ColumnFamilyMetaData tree;
  db.GetColumnFamilyMetaData(&tree);
  size_t runs = 0;
  for (const rocksdb::LevelMetaData& level : tree.levels) {
    runs += level.level == 0 ? level.files.size() : !level.files.empty();
  }
  return runs;
}

uint64_t DataBlocksTouched(const rocksdb::Statistics& statistics) {
  return statistics.getTickerCount(rocksdb::BLOCK_CACHE_DATA_HIT) +
         statistics.getTickerCount(rocksdb::BLOCK_CACHE_DATA_MISS);
}

}  // namespace bloomline::bench
