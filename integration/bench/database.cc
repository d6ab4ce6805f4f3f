#include "database.h"

#include <rocksdb/cache.h>
#include <rocksdb/statistics.h>
#include <rocksdb/table_properties.h>
#include <rocksdb/write_batch.h>

#include <algorithm>
#include <cstring>
#include <thread>

#include "bloomline/internal/filter_bits.h"
#include "bloomline/rocksdb.h"
#include "progress.h"
#include "random.h"

namespace bloomline::bench {
namespace {

// The whole load is this many flushes, so a small one has several levels too.
constexpr size_t kFlushes = 50;
constexpr size_t kKeysPerWrite = 1000;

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

rocksdb::Options OpenOptions(const Policy& policy, const KeySet& keys,
                             const DatabaseOptions& options) {
  const size_t flush_bytes = std::max<size_t>(
      (keys.keys().bytes() + keys.size() * options.value_size) / kFlushes,
      1 << 16);
  rocksdb::Options open;
  open.create_if_missing = true;
  open.compression = rocksdb::kLZ4Compression;
  open.table_factory.reset(
      rocksdb::NewBlockBasedTableFactory(TableOptions(policy, keys, options)));
  open.disable_auto_compactions = options.load == Load::kFiveRuns;
  open.level_compaction_dynamic_level_bytes = true;
  open.target_file_size_base = flush_bytes;
  open.max_bytes_for_level_base = flush_bytes;
  open.max_bytes_for_level_multiplier = 5;
  // Never full, so that only our calls flush.
  open.write_buffer_size = 4 * flush_bytes + keys.size() * 4 + (64 << 20);
  return open;
}

}  // namespace

void MakeValue(size_t key_index, size_t size, std::string* value) {
  Random random(key_index);
  value->assign(size, '.');
  for (size_t i = 0; i < size / 2; i += 8) {
    const uint64_t word = random.Next();
    std::memcpy(value->data() + i, &word, std::min<size_t>(8, size / 2 - i));
  }
}

Database::Database(const Policy& policy, const KeySet& keys,
                   const DatabaseOptions& options)
    : keys_(keys),
      options_(options),
      folder_(options.folder.empty() ? std::filesystem::temp_directory_path()
                                     : std::filesystem::path(options.folder)),
      statistics_(rocksdb::CreateDBStatistics()) {
  rocksdb::Options open = OpenOptions(policy, keys, options);
  open.statistics = statistics_;
  statistics_->set_stats_level(rocksdb::kDisableAll);
#if BLOOMLINE_ROCKSDB_SINCE(10, 0)
  Require(rocksdb::DB::Open(open, folder_.path(), &db_), "cannot open");
#else
  rocksdb::DB* db = nullptr;
  Require(rocksdb::DB::Open(open, folder_.path(), &db), "cannot open");
  db_.reset(db);
#endif
  options.load == Load::kFiveRuns ? LoadFiveRuns() : LoadLeveled();
}

// The runs hold 90%, 9%, 0.9%, 0.09% and 0.01% of the keys, each spread over
// the whole key range.
void Database::LoadFiveRuns() {
  constexpr int kLevels[] = {6, 5, 4, 3, 0};
  std::vector<std::vector<uint32_t>> runs(std::size(kLevels));
  Random random(options_.seed);
  for (size_t i = 0; i < keys_.size(); ++i) {
    size_t run = 0;
    while (run + 1 < runs.size() && random.Below(10) == 0) ++run;
    runs[run].push_back(i);
  }

  const size_t keys_per_flush = keys_.size() / kFlushes + 1;
  for (size_t run = 0; run < runs.size(); ++run) {
    const std::vector<uint32_t>& indexes = runs[run];
    for (size_t first = 0; first < indexes.size(); first += keys_per_flush) {
      const size_t end = std::min(first + keys_per_flush, indexes.size());
      WriteAndFlush({indexes.data() + first, indexes.data() + end});
    }
    if (kLevels[run] > 0 && !indexes.empty()) MoveLevelZeroTo(kLevels[run]);
  }
}

void Database::LoadLeveled() {
  std::vector<std::vector<uint32_t>> flushes(kFlushes);
  Random random(options_.seed);
  for (size_t i = 0; i < keys_.size(); ++i) {
    const size_t flush = options_.load == Load::kSequential
                             ? i * kFlushes / keys_.size()
                             : random.Below(kFlushes);
    flushes[flush].push_back(i);
  }
  for (const std::vector<uint32_t>& indexes : flushes) {
    WriteAndFlush(indexes);
    AwaitCompactions();
  }
}

void Database::WriteAndFlush(const std::vector<uint32_t>& key_indexes) {
  ThrowIfInterrupted();
  rocksdb::WriteOptions write;
  write.disableWAL = true;
  rocksdb::WriteBatch batch;
  std::string value;
  for (const uint32_t index : key_indexes) {
    MakeValue(index, options_.value_size, &value);
    Require(batch.Put(keys_.keys()[index], value), "cannot write");
    if (batch.Count() == kKeysPerWrite || index == key_indexes.back()) {
      Require(db_->Write(write, &batch), "cannot write");
      batch.Clear();
    }
  }
  Require(db_->Flush({}), "cannot flush");
}

void Database::MoveLevelZeroTo(int level) {
  rocksdb::ColumnFamilyMetaData tree;
  db_->GetColumnFamilyMetaData(&tree);
  std::vector<std::string> names;
  for (const rocksdb::SstFileMetaData& file : tree.levels[0].files) {
    names.push_back(file.name);
  }
  rocksdb::CompactionOptions compaction;
  compaction.compression = rocksdb::kLZ4Compression;
  compaction.output_file_size_limit = db_->GetOptions().target_file_size_base;
  Require(db_->CompactFiles(compaction, names, level), "cannot compact");
}

void Database::AwaitCompactions() {
  using Names = rocksdb::DB::Properties;
  const auto is_set = [this](const std::string& name) {
    uint64_t value = 0;
    return db_->GetIntProperty(name, &value) && value > 0;
  };
  // A compaction that starts or ends between two looks shows in the third.
  while (is_set(Names::kCompactionPending) ||
         is_set(Names::kNumRunningCompactions) ||
         is_set(Names::kCompactionPending)) {
    ThrowIfInterrupted();
    if (is_set(Names::kBackgroundErrors)) {
      Require(db_->Resume(), "a compaction failed");
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
}

size_t Database::SortedRuns() const {
  rocksdb::ColumnFamilyMetaData tree;
  db_->GetColumnFamilyMetaData(&tree);
  size_t runs = 0;
  for (const rocksdb::LevelMetaData& level : tree.levels) {
    runs += level.level == 0 ? level.files.size() : !level.files.empty();
  }
  return runs;
}

uint64_t Database::FilterBytes() const {
  rocksdb::TablePropertiesCollection tables;
  Require(db_->GetPropertiesOfAllTables(&tables), "cannot list the tables");
  uint64_t bytes = 0;
  for (const auto& [name, table] : tables) bytes += table->filter_size;
  return bytes;
}

// RocksDB counts the CPU time of flushes under level 0.
double Database::CpuSeconds(const std::string& level) const {
  std::map<std::string, std::string> figures;
  db_->GetMapProperty(rocksdb::DB::Properties::kCFStats, &figures);
  const auto figure = figures.find("compaction." + level + ".CompMergeCPU");
  if (figure == figures.end()) {
    throw std::runtime_error("RocksDB reports no CPU time for " + level);
  }
  return std::stod(figure->second);
}

}  // namespace bloomline::bench
