#include "support.h"

#include <rocksdb/convenience.h>
#include <rocksdb/statistics.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <utility>

namespace bloomline {

std::string PresentKey(int i) { return "key" + std::to_string(1000000 + i); }
std::string AbsentKey(int i) { return PresentKey(i) + "+"; }

std::shared_ptr<const rocksdb::FilterPolicy> PolicyFor(
    const std::string& spec) {
  REQUIRE_OK(RegisterFilterPolicies());
  rocksdb::ConfigOptions config;
  config.ignore_unsupported_options = false;
  std::shared_ptr<const rocksdb::FilterPolicy> policy;
  REQUIRE_OK(rocksdb::FilterPolicy::CreateFromString(config, spec, &policy));
  return policy;
}

Filters::Filters(const std::string& spec) : policy_(PolicyFor(spec)) {
  // On by default from 9.2, it makes a block's size depend on the heap.
  table.optimize_filters_for_memory = false;
  // This shows it a comparator, as DB::Open() would.
  REQUIRE_OK(policy_->ValidateOptions({}, {}));
}

std::unique_ptr<rocksdb::FilterBitsBuilder> Filters::NewBuilder() const {
  return std::unique_ptr<rocksdb::FilterBitsBuilder>(
      policy_->GetBuilderWithContext(rocksdb::FilterBuildingContext(table)));
}

std::unique_ptr<rocksdb::FilterBitsReader> Filters::NewReader(
    const rocksdb::Slice& block) const {
  return std::unique_ptr<rocksdb::FilterBitsReader>(
      policy_->GetFilterBitsReader(block));
}

std::string Filters::Build(int keys) const {
  const auto builder = NewBuilder();
  AddPresentKeys(*builder, keys);
  return FinishBlock(*builder);
}

int Filters::CountMatches(const rocksdb::Slice& block, std::string (*key)(int),
                          int keys) const {
  const auto reader = NewReader(block);
  int matches = 0;
  for (int i = 0; i < keys; ++i) matches += reader->MayMatch(key(i));
  return matches;
}

std::vector<BuildCounters> Filters::Counters() const {
  std::vector<BuildCounters> counters;
  REQUIRE_OK(GetBuildCounters(*policy_, &counters));
  return counters;
}

void AddPresentKeys(rocksdb::FilterBitsBuilder& builder, int keys) {
  for (int i = 0; i < keys; ++i) builder.AddKey(PresentKey(i));
}

std::string FinishBlock(rocksdb::FilterBitsBuilder& builder) {
  std::unique_ptr<const char[]> owner;
  rocksdb::Status status;
  const rocksdb::Slice block = builder.Finish(&owner, &status);
  REQUIRE_OK(status);
  REQUIRE_OK(builder.MaybePostVerify(block));
  return block.ToString();
}

Database::Database()
    : path_(std::filesystem::temp_directory_path() / "bloomline-XXXXXX") {
  REQUIRE(mkdtemp(path_.data()) != nullptr);
  options.create_if_missing = true;
  options.disable_auto_compactions = true;
  options.compression = rocksdb::kNoCompression;
  options.level_compaction_dynamic_level_bytes = false;
  options.max_file_opening_threads = 1;
  // With this option, a filter's size depends on the state of the heap.
  table.optimize_filters_for_memory = false;
}

Database::~Database() {
  Close();
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

void Database::Open() {
  Close();
  options.table_factory.reset(rocksdb::NewBlockBasedTableFactory(table));
  OpenAsConfigured();
}

void Database::Open(const std::shared_ptr<FilterBudget>& budget) {
  Close();
  options.listeners.clear();
  options.table_factory.reset(rocksdb::NewBlockBasedTableFactory(table));
  REQUIRE_OK(UseBudget(budget, &options));
  OpenAsConfigured();
}

void Database::OpenAsConfigured() {
  options.statistics = rocksdb::CreateDBStatistics();
#if BLOOMLINE_ROCKSDB_SINCE(11, 0)
  std::unique_ptr<rocksdb::DB> db;
#else
  rocksdb::DB* db = nullptr;
#endif
  if (!primary_path.empty()) {
    REQUIRE_OK(rocksdb::DB::OpenAsSecondary(options, primary_path, path_, &db));
  } else {
    REQUIRE_OK(read_only ? rocksdb::DB::OpenForReadOnly(options, path_, &db)
                         : rocksdb::DB::Open(options, path_, &db));
  }
  db_ = std::unique_ptr<rocksdb::DB>(std::exchange(db, nullptr));
}

void Database::Open(const std::string& spec) {
  table.filter_policy = PolicyFor(spec);
  Open();
}

void Database::PartitionFilters(size_t partition_bytes) {
  table.index_type = rocksdb::BlockBasedTableOptions::kTwoLevelIndexSearch;
  table.partition_filters = true;
  table.metadata_block_size = partition_bytes;
  // RocksDB forgets a cut that falls due within a partition's first data block.
  table.block_size = std::min<size_t>(table.block_size, 512);
}

void Database::AddFile(int first, int end, int step) {
  rocksdb::WriteBatch batch;
  for (int i = first; i < end; i += step) batch.Put(PresentKey(i), "value");
  REQUIRE_OK(db_->Write({}, &batch));
  REQUIRE_OK(db_->Flush({}));
}

void Database::Compact(int from_level, int to_level) {
  rocksdb::ColumnFamilyMetaData tree;
  db_->GetColumnFamilyMetaData(&tree);
  std::vector<std::string> files;
  for (const auto& file : tree.levels.at(from_level).files) {
    files.push_back(file.name);
  }
  rocksdb::CompactionOptions compaction;
  compaction.compression = rocksdb::kNoCompression;
  REQUIRE_OK(db_->CompactFiles(compaction, files, to_level));
}

// Pausing waits for the jobs that are scheduled, and continuing schedules more.
void Database::AwaitCompactions() {
  uint64_t version = 0;
  for (uint64_t before = 1; version != before;) {
    before = version;
    REQUIRE_OK(db_->PauseBackgroundWork());
    db_->GetIntProperty("rocksdb.current-super-version-number", &version);
    REQUIRE_OK(db_->ContinueBackgroundWork());
  }
}

int Database::CountFound(std::string (*key)(int), int keys, int step) {
  std::vector<std::string> texts;
  texts.reserve(keys);
  for (int i = 0; i < keys; ++i) texts.push_back(key(i * step));
  const std::vector<rocksdb::Slice> slices(texts.begin(), texts.end());
  std::vector<rocksdb::PinnableSlice> values(keys);
  std::vector<rocksdb::Status> statuses(keys);
  db_->MultiGet({}, db_->DefaultColumnFamily(), keys, slices.data(),
                values.data(), statuses.data());

  int found = 0;
  for (int i = 0; i < keys; ++i) {
    std::string value;
    const rocksdb::Status status = db_->Get({}, slices[i], &value);
    if (status != statuses[i] || !(status.ok() || status.IsNotFound())) {
      FAIL(texts[i] << ": Get gave " << status.ToString() << ", MultiGet "
                    << statuses[i].ToString());
    }
    found += status.ok();
  }
  return found;
}

double Database::CheckReads(int keys, int step) {
  keys /= step;
  REQUIRE(CountFound(PresentKey, keys, step) == keys);
  REQUIRE_OK(options.statistics->Reset());
  REQUIRE(CountFound(AbsentKey, keys, step) == 0);
  const auto count = [this](rocksdb::Tickers ticker) {
    return static_cast<double>(options.statistics->getTickerCount(ticker));
  };
  const double passed = count(rocksdb::BLOOM_FILTER_FULL_POSITIVE);
  const double probes = passed + count(rocksdb::BLOOM_FILTER_USEFUL);
  return probes == 0 ? 1 : passed / probes;
}

FilterReport Database::Report() {
  FilterReport report;
  REQUIRE_OK(GetFilterReport(*db_, nullptr, &report));
  return report;
}

}  // namespace bloomline
