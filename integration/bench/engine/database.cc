#include "engine/database.h"

#include <rocksdb/statistics.h>
#include <rocksdb/table_properties.h>
#include <rocksdb/write_batch.h>

#include <algorithm>
#include <cstring>

#include "bloomline/internal/budget_memory.h"
#include "engine/engine.h"
#include "support/random.h"

namespace bloomline::bench {
namespace {

// The whole load is this many flushes, so a small one has several levels too.
constexpr size_t kFlushes = 50;
constexpr size_t kKeysPerWrite = 1000;

rocksdb::Options OpenOptions(const Policy& policy, const KeySet& keys,
                             const DatabaseOptions& options) {
  const size_t flush_bytes = std::max<size_t>(
      (keys.keys().bytes() + keys.size() * options.value_size) / kFlushes,
      1 << 16);
  rocksdb::Options open = BaseOptions(policy, keys, options);
  open.compression = rocksdb::kLZ4Compression;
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
      folder_(options.folder),
      statistics_(rocksdb::CreateDBStatistics()),
      budget_(NewBudgetFor(policy)) {
  rocksdb::Options open = OpenOptions(policy, keys, options);
  if (budget_) Require(UseBudget(budget_, &open), "cannot use the budget");
  open.statistics = statistics_;
  statistics_->set_stats_level(rocksdb::kDisableAll);
  db_ = OpenWith(
      [&](auto* db) { return rocksdb::DB::Open(open, folder_.path(), db); });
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
    AwaitCompactions(*db_);
  }
}

void Database::WriteAndFlush(const std::vector<uint32_t>& key_indexes) {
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

size_t Database::SortedRuns() const { return CountSortedRuns(*db_); }

uint64_t Database::FilterBytes() const {
  if (budget_) return internal::MemoryOf(*budget_).used;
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

void AddBuildCpu(const Database& database, const std::string& subject,
                 Table* table) {
  const double scale = 1e9 / static_cast<double>(table->keys());
  table->Add(subject, {"flush_cpu_ns", "flush CPU, ns per key", 0},
             scale * database.FlushCpuSeconds());
  table->Add(subject, {"compaction_cpu_ns", "compaction CPU, ns per key", 0},
             scale * database.CompactionCpuSeconds());
}

}  // namespace bloomline::bench
