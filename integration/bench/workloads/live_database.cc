#include "workloads/live_database.h"

#include <rocksdb/sst_file_writer.h>
#include <rocksdb/statistics.h>
#include <rocksdb/table_properties.h>
#include <rocksdb/write_batch.h>

#include <algorithm>
#include <string>

#include "bloomline/internal/filter_bits.h"
#include "engine/database.h"
#include "engine/engine.h"
#include "engine/lookups.h"

#if BLOOMLINE_ROCKSDB_SINCE(8, 0)
#include <rocksdb/advanced_cache.h>
#endif

namespace bloomline::bench {
namespace {

using Writes = Workload::Writes;

// With the default keys and values, a file takes 256 KiB for a million keys.
constexpr double kFlushesPerFile = 0x1p18 / (56e6 / 300);

}  // namespace

LiveDatabase::LiveDatabase(const Workload& workload, const Policy& policy,
                           const KeySet& keys, const DatabaseOptions& options)
    : workload_(workload),
      policy_(policy),
      keys_(keys),
      options_(options),
      folder_(options.folder),
      statistics_(rocksdb::CreateDBStatistics()) {
  statistics_->set_stats_level(rocksdb::kDisableAll);
  Open();
}

size_t LiveDatabase::FlushesPerPass() const {
  const size_t keys_per_flush = workload_.plan == Workload::Plan::kLife
                                    ? std::max<size_t>(keys_.size() / 60, 1)
                                    : 3333;
  return std::clamp<size_t>(keys_.size() / keys_per_flush, 1, 300);
}

void LiveDatabase::Open(bool is_read_only) {
  budget_ = NewBudgetFor(policy_);
  rocksdb::Options open = Options();
  if (budget_) Require(UseBudget(budget_, &open), "cannot use the budget");
  db_ = OpenWith([&](auto* db) {
    const std::string path = folder_.path() + "/db";
    return is_read_only ? rocksdb::DB::OpenForReadOnly(open, path, db)
                        : rocksdb::DB::Open(open, path, db);
  });
}

void LiveDatabase::Close() {
  db_.reset();
  budget_.reset();
}

rocksdb::Options LiveDatabase::Options() const {
  const size_t data_bytes =
      keys_.keys().bytes() + keys_.size() * options_.value_size;
  rocksdb::Options open = BaseOptions(policy_, keys_, options_);
  open.statistics = statistics_;
  open.info_log_level = rocksdb::WARN_LEVEL;
  open.compression = rocksdb::kNoCompression;
  open.level_compaction_dynamic_level_bytes = true;
  open.target_file_size_base =
      static_cast<uint64_t>(kFlushesPerFile * static_cast<double>(data_bytes) /
                            static_cast<double>(FlushesPerPass()));
  open.max_bytes_for_level_base = 4 * open.target_file_size_base;
  // Never full, so that only our calls flush.
  open.write_buffer_size = data_bytes + keys_.size() * 16 + (64 << 20);
  open.disable_auto_compactions = workload_.writes == Writes::kIngested;
  if (workload_.writes == Writes::kUniversal) {
    open.compaction_style = rocksdb::kCompactionStyleUniversal;
    open.level0_file_num_compaction_trigger = 8;
    open.compaction_options_universal.max_size_amplification_percent = 50;
  }
  if (workload_.writes == Writes::kFifo) {
    open.compaction_style = rocksdb::kCompactionStyleFIFO;
    open.compaction_options_fifo.max_table_files_size = uint64_t{1} << 60;
  }
  return open;
}

void LiveDatabase::Write(const std::vector<uint32_t>& key_indexes) {
  if (key_indexes.empty()) return;
  if (workload_.writes == Writes::kIngested) {
    return Require(db_->IngestExternalFile(
                       {WriteExternalFile(key_indexes, db_->GetOptions())}, {}),
                   "cannot ingest");
  }
  Flush(key_indexes);
  AwaitCompactions(*db_);
  if (workload_.writes == Writes::kFifo) LimitFifoFiles();
}

void LiveDatabase::Flush(const std::vector<uint32_t>& key_indexes) {
  rocksdb::WriteBatch batch;
  std::string value;
  for (const uint32_t index : key_indexes) {
    MakeValue(index, options_.value_size, &value);
    Require(batch.Put(keys_.keys()[index], value), "cannot write");
  }
  rocksdb::WriteOptions write;
  write.disableWAL = true;
  Require(db_->Write(write, &batch), "cannot write");
  Require(db_->Flush({}), "cannot flush");
}

std::string LiveDatabase::WriteExternalFile(
    const std::vector<uint32_t>& key_indexes,
    const rocksdb::Options& options) const {
  std::string path =
      folder_.path() + "/external-" + std::to_string(key_indexes.front());
  rocksdb::SstFileWriter writer({}, options);
  Require(writer.Open(path), "cannot write a file");
  std::string value;
  for (const uint32_t index : key_indexes) {
    MakeValue(index, options_.value_size, &value);
    Require(writer.Put(keys_.keys()[index], value), "cannot write a file");
  }
  Require(writer.Finish(), "cannot write a file");
  return path;
}

size_t LiveDatabase::IngestAdjacentFiles() {
  constexpr size_t kFilesAtOnce = 5000;
  const rocksdb::Options options = db_->GetOptions();
  rocksdb::IngestExternalFileOptions moving;
  moving.move_files = true;
  size_t files = 0;
  for (size_t key = 0; key < keys_.size();) {
    std::vector<std::string> paths;
    for (; key < keys_.size() && paths.size() < kFilesAtOnce; ++files) {
      std::vector<uint32_t> indexes(
          std::min(options_.file_keys, keys_.size() - key));
      for (uint32_t& index : indexes) index = key++;
      paths.push_back(WriteExternalFile(indexes, options));
    }
    Require(db_->IngestExternalFile(paths, moving), "cannot ingest");
  }
  return files;
}

void LiveDatabase::EmptyBlockCache() {
  db_->GetOptions()
      .table_factory->GetOptions<rocksdb::BlockBasedTableOptions>()
      ->block_cache->EraseUnRefEntries();
}

// FIFO's limit is in bytes, which are known once there are enough files.
void LiveDatabase::LimitFifoFiles() {
  if (has_fifo_limit_ || SortedRuns() < kOverlappingFiles) return;
  has_fifo_limit_ = true;
  const uint64_t bytes = DataBytes() + DataBytes() / kOverlappingFiles * 3 / 4;
  Require(db_->SetOptions(
              {{"compaction_options_fifo",
                "{max_table_files_size=" + std::to_string(bytes) + "}"}}),
          "cannot limit the files");
}

void LiveDatabase::Get(std::string_view key, bool is_present) {
  rocksdb::PinnableSlice value;
  RequireAnswer(db_->Get({}, db_->DefaultColumnFamily(), key, &value),
                is_present);
}

uint64_t LiveDatabase::DataBytes() const {
  uint64_t bytes = 0;
  db_->GetAggregatedIntProperty(rocksdb::DB::Properties::kLiveSstFilesSize,
                                &bytes);
  return bytes;
}

LiveDatabase::Filters LiveDatabase::MeasureFilters() const {
  Filters filters;
  rocksdb::TablePropertiesCollection tables;
  Require(db_->GetPropertiesOfAllTables(&tables), "cannot list the tables");
  for (const auto& [name, table] : tables) {
    filters.stored_bytes += static_cast<double>(table->filter_size);
    filters.keys += static_cast<double>(table->num_entries);
  }
  filters.bytes = filters.stored_bytes;
  if (budget_) {
    const internal::BudgetMemory memory = internal::MemoryOf(*budget_);
    filters.bytes = static_cast<double>(memory.used);
    filters.limit = static_cast<double>(memory.limit);
  }
  return filters;
}

size_t LiveDatabase::SortedRuns() const { return CountSortedRuns(*db_); }

}  // namespace bloomline::bench
