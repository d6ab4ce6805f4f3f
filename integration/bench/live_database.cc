#include "live_database.h"

#include <rocksdb/sst_file_writer.h>
#include <rocksdb/statistics.h>
#include <rocksdb/table_properties.h>
#include <rocksdb/write_batch.h>

#include <algorithm>
#include <string>

#include "database.h"
#include "engine.h"
#include "lookups.h"
#include "progress.h"

namespace bloomline::bench {
namespace {

using Writes = Workload::Writes;

// With the default keys and values, a file takes 256 KiB.
constexpr double kFlushesPerFile = 0x1p18 / (56e6 / 300);

}  // namespace

LiveDatabase::LiveDatabase(const Workload& workload, const Policy& policy,
                           const KeySet& keys, const DatabaseOptions& options)
    : workload_(workload),
      keys_(keys),
      options_(options),
      folder_(ParentFolder(options)),
      statistics_(rocksdb::CreateDBStatistics()),
      env_(rocksdb::NewCompositeEnv(reads_)),
      budget_(NewBudgetFor(policy)) {
  statistics_->set_stats_level(rocksdb::kDisableAll);
  rocksdb::Options open = Options(policy);
  std::vector<rocksdb::ColumnFamilyDescriptor> families = {
      {rocksdb::kDefaultColumnFamilyName, open}};
  if (workload.gets == Workload::Gets::kByFamily) {
    families.emplace_back("hits", open);
    families.emplace_back("misses", open);
  }
  for (rocksdb::ColumnFamilyDescriptor& family : families) {
    if (budget_)
      Require(UseBudget(budget_, &open, &family), "cannot use the budget");
  }
  db_ = OpenWith([&](auto* db) {
    return rocksdb::DB::Open(open, folder_.path() + "/db", families, &families_,
                             db);
  });
}

LiveDatabase::~LiveDatabase() {
  for (rocksdb::ColumnFamilyHandle* family : families_) delete family;
}

rocksdb::Options LiveDatabase::Options(const Policy& policy) const {
  const size_t data_bytes =
      keys_.keys().bytes() + keys_.size() * options_.value_size;
  rocksdb::Options open = BaseOptions(policy, keys_, options_);
  open.create_missing_column_families = true;
  open.env = env_.get();
  open.statistics = statistics_;
  open.info_log_level = rocksdb::WARN_LEVEL;
  open.compression = rocksdb::kNoCompression;
  open.level_compaction_dynamic_level_bytes = true;
  open.target_file_size_base =
      static_cast<uint64_t>(kFlushesPerFile * static_cast<double>(data_bytes) /
                            static_cast<double>(FlushesPerPass(keys_.size())));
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

// The first 10% of the keys are in the last family, and the next 30% in the one
// before it.
rocksdb::ColumnFamilyHandle* LiveDatabase::FamilyOf(size_t index) const {
  const size_t tenth = 10 * index / keys_.size();
  if (families_.size() == 1 || tenth >= 4) return families_[0];
  return families_[tenth == 0 ? 2 : 1];
}

void LiveDatabase::Write(const std::vector<uint32_t>& key_indexes) {
  ThrowIfInterrupted();
  if (key_indexes.empty()) return;
  if (workload_.writes == Writes::kIngested) return Ingest(key_indexes);

  rocksdb::WriteBatch batch;
  std::string value;
  for (const uint32_t index : key_indexes) {
    MakeValue(index, options_.value_size, &value);
    Require(batch.Put(FamilyOf(index), keys_.keys()[index], value),
            "cannot write");
  }
  rocksdb::WriteOptions write;
  write.disableWAL = true;
  Require(db_->Write(write, &batch), "cannot write");
  for (rocksdb::ColumnFamilyHandle* family : families_) {
    Require(db_->Flush({}, family), "cannot flush");
    AwaitCompactions(*db_, families_);
  }
  if (workload_.writes == Writes::kFifo) LimitFifoFiles();
}

void LiveDatabase::Ingest(const std::vector<uint32_t>& key_indexes) {
  const std::string path = folder_.path() + "/external.sst";
  rocksdb::SstFileWriter writer({}, db_->GetOptions());
  Require(writer.Open(path), "cannot write a file");
  std::string value;
  for (const uint32_t index : key_indexes) {
    MakeValue(index, options_.value_size, &value);
    Require(writer.Put(keys_.keys()[index], value), "cannot write a file");
  }
  Require(writer.Finish(), "cannot write a file");
  Require(db_->IngestExternalFile({path}, {}), "cannot ingest");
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

void LiveDatabase::Get(size_t index, std::string_view key, bool is_present) {
  rocksdb::PinnableSlice value;
  RequireAnswer(db_->Get({}, FamilyOf(index), key, &value), is_present);
}

uint64_t LiveDatabase::DataBytes() const {
  uint64_t bytes = 0;
  db_->GetAggregatedIntProperty(rocksdb::DB::Properties::kLiveSstFilesSize,
                                &bytes);
  return bytes;
}

double LiveDatabase::RewriteWorst() {
  if (!budget_) return 0;
  const uint64_t data_bytes = DataBytes();
  uint64_t rewritten = 0;
  Require(
      RewriteWorstFiles(*budget_, *db_, families_, data_bytes / 4, &rewritten),
      "cannot rewrite");
  AwaitCompactions(*db_, families_);
  return static_cast<double>(rewritten) / static_cast<double>(data_bytes);
}

LiveDatabase::Filters LiveDatabase::MeasureFilters() const {
  Filters filters;
  for (rocksdb::ColumnFamilyHandle* family : families_) {
    rocksdb::TablePropertiesCollection tables;
    Require(db_->GetPropertiesOfAllTables(family, &tables),
            "cannot list the tables");
    for (const auto& [name, table] : tables) {
      filters.bytes += static_cast<double>(table->filter_size);
      filters.keys += static_cast<double>(table->num_entries);
    }
  }
  return filters;
}

size_t LiveDatabase::SortedRuns() const {
  return CountSortedRuns(*db_, families_[0]);
}

}  // namespace bloomline::bench
