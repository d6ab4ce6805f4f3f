// A budget as files come and go, and beside files that it did not write.

#include <rocksdb/convenience.h>
#include <rocksdb/file_system.h>

#include <atomic>

#include "budget_support.h"
#include "support/timestamps.h"

#if BLOOMLINE_ROCKSDB_SINCE(11, 8)
#include <rocksdb/advanced_compression.h>
#endif

namespace bloomline {
namespace {

// Counts the table files that are opened, and keeps them under other names, as
// a file system does whose files no other can read.
class RenamingFiles final : public rocksdb::FileSystemWrapper {
 public:
  RenamingFiles() : FileSystemWrapper(rocksdb::FileSystem::Default()) {}
  const char* Name() const override { return "RenamingFiles"; }

  rocksdb::IOStatus NewRandomAccessFile(
      const std::string& path, const rocksdb::FileOptions& options,
      std::unique_ptr<rocksdb::FSRandomAccessFile>* file,
      rocksdb::IODebugContext* debug) override {
    ++opened;
    return target()->NewRandomAccessFile(Stored(path), options, file, debug);
  }
  rocksdb::IOStatus NewWritableFile(
      const std::string& path, const rocksdb::FileOptions& options,
      std::unique_ptr<rocksdb::FSWritableFile>* file,
      rocksdb::IODebugContext* debug) override {
    // RocksDB looks for its files in the folder's listing.
    if (Stored(path) != path) std::ofstream placeholder(path);
    return target()->NewWritableFile(Stored(path), options, file, debug);
  }
  rocksdb::IOStatus GetFileSize(const std::string& path,
                                const rocksdb::IOOptions& options,
                                uint64_t* size,
                                rocksdb::IODebugContext* debug) override {
    return target()->GetFileSize(Stored(path), options, size, debug);
  }

  std::atomic<int> opened{0};

 private:
  static std::string Stored(const std::string& path) {
    return rocksdb::Slice(path).ends_with(".sst") ? path + "-hidden" : path;
  }
};

TEST_CASE("Filters are reloaded through the database's own Env") {
  const auto files = std::make_shared<RenamingFiles>();
  const std::unique_ptr<rocksdb::Env> env = rocksdb::NewCompositeEnv(files);
  Database db;
  auto budget = NewBudget("bloomline.budget:4");
  db.options.table_factory.reset(rocksdb::NewBlockBasedTableFactory(db.table));
  REQUIRE_OK(UseBudget(budget, &db.options));
  db.options.env = env.get();
  db.OpenAsConfigured();
  FillForReadOnly(db);
  RequireMemoryToFollow(*budget, db);

  db.Close();
  db.options.env = rocksdb::Env::Default();
  REQUIRE_OK(UseBudget(budget, &db.options));
  db.options.env = env.get();
  db.read_only = true;
  db.OpenAsConfigured();
  RequireMemoryToFollow(*budget, db);
  db.CheckReads(kAllKeys, /*step=*/7);
}

TEST_CASE("The first flush after a restart opens no other file") {
  const auto files = std::make_shared<RenamingFiles>();
  const std::unique_ptr<rocksdb::Env> env = rocksdb::NewCompositeEnv(files);
  Database db;
  db.options.env = env.get();
  db.Open(NewBudget("bloomline.budget:6"));
  for (int file = 0; file < 12; ++file)
    db.AddFile(100 * file, 100 * file + 100);
  const auto budget = NewBudget("bloomline.budget:6");
  db.Open(budget);
  files->opened = 0;
  db.AddFile(0, 10);
  CHECK(files->opened == 1);
}

TEST_CASE("A budget forgets files at once, however they go") {
  Database db;
  db.table.cache_index_and_filter_blocks = GENERATE(false, true);
  const auto budget = NewBudget("bloomline.budget:4");
  db.Open(budget);
  FillLastLevel(db);
  const std::string end = PresentKey(2 * kKeysPerFile);
  const rocksdb::Slice end_slice = end;
  REQUIRE_OK(rocksdb::DeleteFilesInRange(&*db, db->DefaultColumnFamily(),
                                         nullptr, &end_slice));
  CHECK(internal::MemoryOf(*budget).limit == 2 * kKeysPerFile * 4 / 8);

  db.AddFile(2 * kKeysPerFile, kAllKeys, 2);
  db.Compact(0, 6);
  CHECK(internal::MemoryOf(*budget).limit == 2 * kKeysPerFile * 4 / 8);
  RequireWithinLimit(*budget);
}

class BackwardsComparator : public rocksdb::Comparator {
 public:
  const char* Name() const override { return "test.Backwards"; }
  int Compare(const rocksdb::Slice& a, const rocksdb::Slice& b) const override {
    return b.compare(a);
  }
  void FindShortestSeparator(std::string* /*start*/,
                             const rocksdb::Slice& /*limit*/) const override {}
  void FindShortSuccessor(std::string* /*key*/) const override {}
};

TEST_CASE("A dropped family leaves nothing, and its comparator may be freed") {
  Database db;
  const auto budget = NewBudget("bloomline.budget:4,transform:none");
  db.Open(budget);
  for (int round = 0; round < 3; ++round) {
    const auto comparator = std::make_unique<BackwardsComparator>();
    rocksdb::ColumnFamilyDescriptor descriptor("short-lived", {});
    descriptor.options.comparator = comparator.get();
    REQUIRE_OK(UseBudget(budget, &db.options, &descriptor));
    rocksdb::ColumnFamilyHandle* handle = nullptr;
    REQUIRE_OK(
        db->CreateColumnFamily(descriptor.options, descriptor.name, &handle));
    for (int i = 0; i < 3000; ++i) db->Put({}, handle, PresentKey(i), "");
    REQUIRE_OK(db->DeleteRange({}, handle, PresentKey(20), PresentKey(10)));
    REQUIRE_OK(db->Flush({}, handle));
    CHECK(ReportOf(*budget, *db).levels.at(0).bits_per_key > 2);
    REQUIRE_OK(db->DropColumnFamily(handle));
    REQUIRE_OK(db->DestroyColumnFamilyHandle(handle));
    // RocksDB lets go of a dropped family's files at its next cleanup.
    db.AddFile(0, 0);
    REQUIRE_OK(db->CompactRange({}, nullptr, nullptr));
    CHECK(ReportOf(*budget, *db).levels.empty());
    CHECK(internal::MemoryOf(*budget).used == 0);
  }
  db.AddFile(0, 100);
  db.CheckReads(100);
}

TEST_CASE("Under max_open_files, a cached filter survives its table") {
  Database db;
  db.options.max_open_files = 20;
  db.options.table_cache_numshardbits = 0;
  db.table.cache_index_and_filter_blocks = true;
  db.table.block_cache = rocksdb::NewLRUCache(8 << 20);
  constexpr int kManyFiles = 30;
  constexpr int kKeys = 1500;
  db.Open(NewBudget("bloomline.budget:12"));
  for (int file = 0; file < kManyFiles; ++file) {
    db.AddFile(file * kKeys, (file + 1) * kKeys);
  }
  db.Open(NewBudget("bloomline.budget:12"));
  const auto filter_reads_in_a_round = [&] {
    std::string value;
    for (int file = 0; file < kManyFiles; ++file) {
      REQUIRE_OK(db->Get({}, PresentKey(file * kKeys + 5), &value));
    }
    return db.options.statistics->getAndResetTickerCount(
        rocksdb::BLOCK_CACHE_FILTER_MISS);
  };
  filter_reads_in_a_round();
  filter_reads_in_a_round();
  const uint64_t opens =
      db.options.statistics->getTickerCount(rocksdb::NO_FILE_OPENS);
  CHECK(filter_reads_in_a_round() == 0);
  CHECK(db.options.statistics->getTickerCount(rocksdb::NO_FILE_OPENS) >
        opens + 10);
  CHECK(db.CheckReads(kManyFiles * kKeys, /*step=*/7) < 0.02);
}

TEST_CASE("Partitions of a few keys, as large values make them, still filter") {
  Database db;
  db.PartitionFilters(100);
  const auto budget = NewBudget("bloomline.budget:5");
  db.Open(budget);
  db.AddFile(0, kKeysPerFile);
  CHECK(ReportOf(*budget, *db).warnings.empty());
  RequireWithinLimit(*budget);
  CHECK(db.CheckReads(kKeysPerFile) < 0.05);
}

TEST_CASE("Partitions stay in the budget once partition_filters is off") {
  Database db;
  db.PartitionFilters(4096);
  db.Open(NewBudget("bloomline.budget:5"));
  FillLastLevel(db);
  db.table.partition_filters = false;
  if (GENERATE(false, true)) {
    db.table.index_type = rocksdb::BlockBasedTableOptions::kBinarySearch;
  }
  const auto budget = NewBudget("bloomline.budget:5");
  db.Open(budget);
  db.AddFile(kAllKeys, kAllKeys + kKeysPerFile);
  RequireMemoryToFollow(*budget, db);
  const BudgetReport report = ReportOf(*budget, *db);
  CHECK(report.resized_files == kFiles + 1);
  CHECK(report.earlier_bytes == 0);
  db.CheckReads(kAllKeys + kKeysPerFile, /*step=*/7);
}

TEST_CASE("Filters that cannot be thinned keep working beside a budget") {
  const std::string earlier =
      GENERATE("bloomfilter:10", "ribbonfilter:10:-1", "bloomline.bloom:10");
  Database db;
  db.table.cache_index_and_filter_blocks = GENERATE(false, true);
  if (GENERATE(false, true)) db.PartitionFilters(2048);
  db.Open(earlier);
  db.AddFile(0, kKeysPerFile);
  db.Compact(0, 6);
  const double stored_bytes = StoredIn(*db).bytes;

  const auto budget = NewBudget("bloomline.budget:4");
  db.Open(budget);
  db.AddFile(kKeysPerFile, 2 * kKeysPerFile);
  CHECK(MissIn(db, 0) < 0.02);
  const BudgetReport report = ReportOf(*budget, *db);
  CHECK(static_cast<double>(report.earlier_bytes) == stored_bytes);
  CHECK(report.worst_files.size() == 1);
  RequireWithinLimit(*budget);
  db.CheckReads(2 * kKeysPerFile, /*step=*/7);
}

TEST_CASE(
    "The compact filters of other policies are thinned, up to their width") {
  Database db;
  db.Open(GENERATE("bloomline.compact:16", "bloomline.budget:11"));
  FillLastLevel(db);
  const auto budget = NewBudget("bloomline.budget:4");
  db.Open(budget);
  CHECK(ReportOf(*budget, *db).earlier_bytes == 0);
  RequireMemoryToFollow(*budget, db);
  db.CheckReads(kAllKeys, /*step=*/7);
}

#if BLOOMLINE_ROCKSDB_SINCE(8, 10)
TEST_CASE(
    "Both reports read a file with a short range deletion and no timestamps") {
  Database db;
  db.options.comparator = rocksdb::BytewiseComparatorWithU64Ts();
  db.options.persist_user_defined_timestamps = false;
  db.options.allow_concurrent_memtable_write = false;
  const auto budget = NewBudget("bloomline.budget:8");
  db.Open(budget);
  rocksdb::ColumnFamilyHandle* const family = db->DefaultColumnFamily();
  const std::string time = Timestamp(1);
  for (int i = 0; i < 3000; ++i) db->Put({}, family, PresentKey(i), time, "");
  REQUIRE_OK(db->DeleteRange({}, family, "a", "b", time));
  REQUIRE_OK(db->DeleteRange({}, family, "c", "d", time));
  REQUIRE_OK(db->Flush({}));
  CHECK(ReportOf(*budget, *db).levels.at(0).bits_per_key > 5);
  CHECK(db.Report().groups.at(0).expected_rate.value_or(1) < 0.001);
}
#endif

#if BLOOMLINE_ROCKSDB_SINCE(11, 8)
class UnregisteredManager final : public rocksdb::CompressionManagerWrapper {
 public:
  UnregisteredManager()
      : CompressionManagerWrapper(rocksdb::GetBuiltinV2CompressionManager()) {}
  const char* Name() const override { return "test.Unregistered"; }
  const char* CompatibilityName() const override { return Name(); }
  std::shared_ptr<CompressionManager> FindCompatibleCompressionManager(
      rocksdb::Slice name) override {
    return name == Name() ? shared_from_this() : nullptr;
  }
};

TEST_CASE("An unregistered compression manager blinds neither report") {
  Database db;
  db.options.compression_manager = std::make_shared<UnregisteredManager>();
  db.options.compression = rocksdb::kLZ4Compression;
  db.table.format_version = 7;
  const auto budget = NewBudget("bloomline.budget:4");
  db.Open(budget);
  for (int first = 0; first < kAllKeys; first += kKeysPerFile) {
    db.AddFile(first, first + kKeysPerFile);
  }
  RequireMemoryToFollow(*budget, db);
  CHECK(ReportOf(*budget, *db).warnings.empty());
  CHECK(db.Report().groups.at(0).expected_rate.value_or(1) < 0.001);
}
#endif

}  // namespace
}  // namespace bloomline
