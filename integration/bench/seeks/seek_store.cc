#include "seeks/seek_store.h"

#include <rocksdb/cache.h>
#include <rocksdb/slice_transform.h>

#include <algorithm>

#include "engine/database.h"
#include "engine/engine.h"
#include "support/progress.h"

namespace bloomline::bench {

void FlushAndCompact(rocksdb::DB& db) {
  Require(db.Flush({}), "cannot flush");
  AwaitCompactions(db);
}

SeekStore::SeekStore(const SeekRows& rows, bool is_universal,
                     size_t prefix_length, const SeekOptions& options)
    : rows_(rows),
      is_universal_(is_universal),
      prefix_length_(prefix_length),
      folder_(options.folder) {
  ShowProgress("Loading a store");
  std::shared_ptr<FilterBudget> budget;
  rocksdb::Options open = OptionsFor(
      {has_prefix_extractor() ? kSeekPeer : options.writer, size_t{8} << 20},
      &budget);
  open.create_if_missing = true;
  const auto db = OpenWith([&](auto* opened) {
    return rocksdb::DB::Open(open, folder_.path(), opened);
  });
  Fill(*db, options.seed);
  sorted_runs_ = CountSortedRuns(*db);
  db->GetIntProperty(rocksdb::DB::Properties::kLiveSstFilesSize, &file_bytes_);
}

// Each row belongs to a random flush. The oldest rows would all end in the last
// sorted run, so they are written in key order, which saves most compactions.
void SeekStore::Fill(rocksdb::DB& db, uint64_t seed) const {
  // Of 18 flushes, leveled compaction leaves two in level 0.
  const size_t late_flushes = is_universal_ ? kFlushes / 2 : 18;
  std::vector<std::vector<size_t>> late(late_flushes);
  Random random(seed, /*stream=*/2);
  Require(db.SetOptions({{"disable_auto_compactions", "true"}}), "cannot load");
  size_t written = 0;
  for (size_t row = 0; row < rows_.keys.size(); ++row) {
    if (const size_t flush = random.Below(kFlushes); flush < late_flushes) {
      late[flush].push_back(row);
      continue;
    }
    Put(db, row, 0);
    // After compression, two memtables make a file of the target size.
    if (++written % (2 * rows_per_flush()) == 0) FlushAndCompact(db);
  }
  rocksdb::CompactRangeOptions once;
  once.bottommost_level_compaction = rocksdb::BottommostLevelCompaction::kSkip;
  Require(db.CompactRange(once, nullptr, nullptr), "cannot compact");
  Require(db.SetOptions({{"disable_auto_compactions", "false"}}),
          "cannot load");

  // If a compaction has just merged the newest runs, some rows are written
  // again until there are five.
  for (size_t flush = 0; flush < late_flushes ||
                         (flush < late_flushes + 8 && CountSortedRuns(db) < 5);
       ++flush) {
    for (const size_t row : late[flush % late_flushes]) Put(db, row, 0);
    FlushAndCompact(db);
  }
}

rocksdb::Options SeekStore::OptionsFor(
    const SeekTuning& tuning, std::shared_ptr<FilterBudget>* budget) const {
  Policy policy = MakePolicies({tuning.spec}, Setting::kDatabase).front();
  policy.prefix_length = prefix_length_;
  policy.caches_filters = true;
  rocksdb::BlockBasedTableOptions table = TableOptionsFor(policy);
  rocksdb::LRUCacheOptions cache;
  cache.capacity = tuning.cache_bytes;
  cache.high_pri_pool_ratio = tuning.high_pri_pool_ratio;
  cache.num_shard_bits = 0;
  table.block_cache = rocksdb::NewLRUCache(cache);
  table.index_type = rocksdb::BlockBasedTableOptions::kTwoLevelIndexSearch;
  table.index_block_restart_interval = 16;

  rocksdb::Options options;
  options.table_factory.reset(rocksdb::NewBlockBasedTableFactory(table));
  options.compression = rocksdb::kLZ4Compression;
  options.max_file_opening_threads = 1;
  options.allow_fallocate = false;
  options.avoid_flush_during_shutdown = true;
  if (has_prefix_extractor()) {
    options.prefix_extractor.reset(
        rocksdb::NewFixedPrefixTransform(prefix_length_));
  }
  // 32 at two million rows. The tree has the same shape at any other size.
  const uint64_t divisor =
      std::max<uint64_t>(64'000'000 / rows_.keys.size(), 1);
  options.target_file_size_base /= divisor;
  options.max_bytes_for_level_base /= divisor;
  // The harness flushes by a count of rows, before this is reached.
  options.write_buffer_size =
      std::max<size_t>(options.write_buffer_size, 1024 * rows_per_flush());
  options.level_compaction_dynamic_level_bytes = !is_universal_;
  if (is_universal_) {
    options.compaction_style = rocksdb::kCompactionStyleUniversal;
    options.level0_file_num_compaction_trigger = 6;
  }
  *budget = NewBudgetFor(policy);
  if (*budget) Require(UseBudget(*budget, &options), "cannot use the budget");
  return options;
}

void SeekStore::ValueOf(size_t row, uint8_t version, std::string* value) const {
  constexpr size_t kRowBytes = 96;
  constexpr size_t kLeastValueBytes = 16;
  const size_t key_bytes =
      std::min(rows_.keys[row].size(), kRowBytes - kLeastValueBytes);
  MakeValue(row << 8 | version, kRowBytes - key_bytes, value);
}

void SeekStore::Put(rocksdb::DB& db, size_t row, uint8_t version) const {
  std::string value;
  ValueOf(row, version, &value);
  rocksdb::WriteOptions write;
  write.disableWAL = true;
  Require(db.Put(write, rows_.keys[row], value), "cannot write");
}

}  // namespace bloomline::bench
