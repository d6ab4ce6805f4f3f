// Our table factory and reader around RocksDB's, and a user's around ours.

#include <rocksdb/perf_context.h>
#include <rocksdb/slice_transform.h>

#include <atomic>
#include <cmath>

#include "budget_support.h"
#include "engine/batch_keys.h"
#include "engine/private_structs.h"

namespace bloomline {
namespace {

TEST_CASE("This RocksDB has the private classes that we declare") {
  const char* const mismatch = internal::PrivateClassMismatch();
  CHECK(std::string(mismatch != nullptr ? mismatch : "").empty());

  Database db;
  db.Open(NewBudget("bloomline.budget"));
  db.AddFile(0, kKeysPerFile);
  CHECK(db.CheckReads(kKeysPerFile) < 0.02);
  CHECK(internal::BatchKeys::can_be_read());
}

class CountingFactory final : public rocksdb::TableFactory {
 public:
  CountingFactory(std::shared_ptr<TableFactory> inner, bool shows_inner)
      : inner_(std::move(inner)), shows_inner_(shows_inner) {}

  const char* Name() const override { return "CountingFactory"; }
  const Customizable* Inner() const override {
    return shows_inner_ ? inner_.get() : nullptr;
  }

  rocksdb::Status ValidateOptions(
      const rocksdb::DBOptions& database,
      const rocksdb::ColumnFamilyOptions& family) const override {
    return inner_->ValidateOptions(database, family);
  }

  using TableFactory::NewTableReader;
  rocksdb::Status NewTableReader(
      const rocksdb::ReadOptions& read,
      const rocksdb::TableReaderOptions& options,
      std::unique_ptr<rocksdb::RandomAccessFileReader>&& file, uint64_t size,
      std::unique_ptr<rocksdb::TableReader>* reader,
      bool prefetch) const override {
    ++readers;
    return inner_->NewTableReader(read, options, std::move(file), size, reader,
                                  prefetch);
  }

  rocksdb::TableBuilder* NewTableBuilder(
      const rocksdb::TableBuilderOptions& options,
      rocksdb::WritableFileWriter* file) const override {
    return inner_->NewTableBuilder(options, file);
  }

#if BLOOMLINE_ROCKSDB_SINCE(9, 8)
  std::unique_ptr<TableFactory> Clone() const override {
    return std::make_unique<CountingFactory>(inner_, shows_inner_);
  }
#endif

  mutable std::atomic<int> readers{0};

 private:
  const std::shared_ptr<TableFactory> inner_;
  const bool shows_inner_;
};

TEST_CASE("A table factory of the user's is never thrown away") {
  const std::string spec = GENERATE("bloomline.auto:10", "bloomline.budget");
  rocksdb::Options options;
  if (GENERATE(false, true))
    REQUIRE_OK(UseFilter("bloomline.budget", &options));
  const auto factory = std::make_shared<CountingFactory>(options.table_factory,
                                                         GENERATE(false, true));
  options.table_factory = factory;
  CHECK_THAT(UseFilter(spec, &options).ToString(),
             Catch::Contains("then wrap the result"));
  CHECK(options.table_factory == factory);
}

TEST_CASE("A budget works inside a table factory of the user's") {
  Database db;
  const auto budget = NewBudget("bloomline.budget:4");
  REQUIRE_OK(UseBudget(budget, &db.options));
  const auto factory = std::make_shared<CountingFactory>(
      db.options.table_factory, GENERATE(false, true));
  db.options.table_factory = factory;
  db.OpenAsConfigured();
  FillLastLevel(db);
  RequireMemoryToFollow(*budget, db);
  CHECK(ReportOf(*budget, *db).resized_files == kFiles);
  CHECK(factory->readers >= kFiles);
}

TEST_CASE("A null Env is the default one, as it is for RocksDB") {
  Database db;
  db.options.env = nullptr;
  REQUIRE_OK(UseFilter("bloomline.budget", &db.options));
  db.OpenAsConfigured();
  db.AddFile(0, kKeysPerFile);
  CHECK(db.CheckReads(kKeysPerFile) < 0.02);
}

TEST_CASE("RocksDB's counters of filters add up as they do under its own") {
  Database db;
  db.table.cache_index_and_filter_blocks = GENERATE(false, true);
  db.Open(NewBudget("bloomline.budget:4"));
  db.AddFile(0, kKeysPerFile);
  db.Compact(0, 3);
  rocksdb::Statistics& statistics = *db.options.statistics;
  REQUIRE_OK(statistics.Reset());
  rocksdb::SetPerfLevel(rocksdb::PerfLevel::kEnableCount);
  rocksdb::PerfContext& perf = *rocksdb::get_perf_context();
  perf.Reset();
  perf.EnablePerLevelPerfContext();

  constexpr uint64_t kGets = 1000;
  std::string value;
  for (uint64_t i = 0; i < kGets; ++i) {
    REQUIRE_OK(db->Get({}, PresentKey(static_cast<int>(i)), &value));
  }
  const auto wasted =
      static_cast<uint64_t>(std::lround(kGets * MissIn(db, 0, kGets)));
  REQUIRE(wasted > 0);
  CHECK(statistics.getTickerCount(rocksdb::BLOOM_FILTER_USEFUL) ==
        kGets - wasted);
  CHECK(statistics.getTickerCount(rocksdb::BLOOM_FILTER_FULL_POSITIVE) ==
        kGets + wasted);
  CHECK(statistics.getTickerCount(rocksdb::BLOOM_FILTER_FULL_TRUE_POSITIVE) ==
        kGets);
  CHECK(perf.bloom_sst_miss_count == kGets - wasted);
  CHECK(perf.bloom_sst_hit_count == kGets + wasted);
  CHECK(perf.level_to_perf_context->at(3).bloom_filter_useful ==
        kGets - wasted);
  perf.ClearPerLevelPerfContext();
}

TEST_CASE("Prefix seeks load and grow a filter") {
  Database db;
  db.options.prefix_extractor.reset(rocksdb::NewCappedPrefixTransform(11));
  db.table.whole_key_filtering = false;
  db.table.cache_index_and_filter_blocks = GENERATE(false, true);
  db.Open(NewBudget("bloomline.budget:4"));
  FillLastLevel(db);
  const auto budget = NewBudget("bloomline.budget:4");
  db.Open(budget);

  rocksdb::ReadOptions read;
  read.prefix_same_as_start = true;
  read.verify_checksums = GENERATE(false, true);
  RequireRecovery(*budget, [&] {
    constexpr int kSeeks = 2000;
    return DataBlocksTouched(db,
                             [&] {
                               for (int i = 0; i < kSeeks; ++i) {
                                 const std::unique_ptr<rocksdb::Iterator> rows(
                                     db->NewIterator(read));
                                 rows->Seek(AbsentKey(kKeysPerFile + 3 * i));
                               }
                             }) /
           kSeeks;
  });
  const std::unique_ptr<rocksdb::Iterator> rows(db->NewIterator(read));
  for (int i = 0; i < kAllKeys; i += 7) {
    rows->Seek(PresentKey(i));
    REQUIRE(rows->Valid());
  }
}

TEST_CASE("What stock RocksDB keeps in memory is not read again") {
  // The second has a filter that is kept as it is stored.
  const std::string earlier =
      GENERATE("bloomline.compact:16", "bloomfilter:10");
  Database db;
  const auto cache = db.table.block_cache = rocksdb::NewLRUCache(8 << 20);
  db.options.compression = rocksdb::kZSTD;
  db.options.compression_opts.max_dict_bytes = 4096;
  SECTION("Resident") {}
  SECTION("Pinned") {
    db.table.cache_index_and_filter_blocks = true;
    rocksdb::MetadataCacheOptions& pinning = db.table.metadata_cache_options;
    pinning.unpartitioned_pinning = pinning.partition_pinning =
        rocksdb::PinningTier::kAll;
    if (GENERATE(false, true)) db.PartitionFilters(1024);
  }
  db.Open(earlier);
  db.AddFile(0, kKeysPerFile, 2);
  db.AddFile(1, kKeysPerFile, 2);
  REQUIRE_OK(db->CompactRange({}, nullptr, nullptr));
  db.Close();
  cache->EraseUnRefEntries();
  db.Open(NewBudget("bloomline.budget:10"));
  cache->EraseUnRefEntries();
  rocksdb::Statistics& statistics = *db.options.statistics;
  REQUIRE_OK(statistics.Reset());

  std::string value;
  REQUIRE_OK(db->Get({}, PresentKey(77), &value));
  const std::unique_ptr<rocksdb::Iterator> rows(db->NewIterator({}));
  int count = 0;
  for (rows->SeekToFirst(); rows->Valid(); rows->Next()) ++count;
  CHECK(count == kKeysPerFile);
  CHECK(statistics.getTickerCount(rocksdb::BLOCK_CACHE_COMPRESSION_DICT_HIT) >
        0);
  CHECK(statistics.getTickerCount(rocksdb::BLOCK_CACHE_MISS) ==
        statistics.getTickerCount(rocksdb::BLOCK_CACHE_DATA_MISS));
}

}  // namespace
}  // namespace bloomline
