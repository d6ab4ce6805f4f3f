// Ordinary iterators under a budget. The stress test compares their rows with
// stock RocksDB's; these tests count their reads.

#include <rocksdb/slice_transform.h>
#include <rocksdb/sst_file_reader.h>
#include <rocksdb/version.h>

#include <set>

#include "guest_support.h"

namespace bloomline {
namespace {

constexpr int kSeekKeys = 40'000;
constexpr int kSeekRuns = 4;

// Stock RocksDB writes sorted runs whose keys interleave.
void WriteInterleavedRuns(Database& db) {
  CacheFilters(db, CacheOf(256 << 10));
  OpenUnder(db, kStock);
  for (int run = 0; run < kSeekRuns; ++run)
    db.AddFile(run, kSeekKeys, kSeekRuns);
}

// The data blocks per scan of `rows` rows, each by a new iterator.
double BlocksPerScan(Database& db, int scans, int rows = 1,
                     const rocksdb::ReadOptions& read = {}) {
  int wrong_rows = 0;
  const double blocks = DataBlocksTouched(db, [&] {
    for (int i = 0; i < scans; ++i) {
      const int first = Scattered(i, kSeekKeys - rows);
      const std::unique_ptr<rocksdb::Iterator> row(db->NewIterator(read));
      row->Seek(PresentKey(first));
      for (int step = 0; step < rows; ++step) {
        if (step > 0) row->Next();
        wrong_rows += !row->Valid() || row->key() != PresentKey(first + step);
      }
    }
  });
  REQUIRE(wrong_rows == 0);
  return blocks / scans;
}

TEST_CASE("A seek reads only the run that holds its row, in stock files too",
          "[seeks]") {
  Database db;
  WriteInterleavedRuns(db);
  REQUIRE(BlocksPerScan(db, 1000) > kSeekRuns - 0.1);
  db.table.cache_index_and_filter_blocks = GENERATE(false, true);
  db.read_only = GENERATE(false, true);
  OpenUnder(db, kBudget);
  BlocksPerScan(db, 20'000);
  CHECK(BlocksPerScan(db, 1000) < 1.5);

  const BudgetReport report = ReportOf(db);
  CHECK(report.seeks > 1000);
  CHECK(report.saved_seek_reads > 2);
  CHECK(report.saved_seek_reads + report.wasted_seek_reads ==
        Approx(kSeekRuns - 1).margin(0.2));
  CHECK(report.why_no_seek_filters.empty());
  CHECK(report.seek_filter_bytes > kSeekKeys / 16);
  CHECK(db.table.block_cache->GetPinnedUsage() >=
        report.seek_filter_bytes * 0.9);

  db.Close();
  CHECK(db.table.block_cache->GetPinnedUsage() == 0);
}

TEST_CASE("Long scans and Gets build no seek filter", "[seeks]") {
  Database db;
  WriteInterleavedRuns(db);
  OpenUnder(db, kBudget);
  BlocksPerScan(db, 2000, /*rows=*/50);
  db.CheckReads(kSeekKeys, /*step=*/10);
  CHECK(ReportOf(db).seek_filter_bytes == 0);
}

TEST_CASE("An iterator that cannot wait seeks at once, and the report says why",
          "[seeks]") {
  Database db;
  rocksdb::ReadOptions read;
  const std::string cause =
      GENERATE("tailing", "async_io", "max_skippable_internal_keys",
               "prefix extractor", "has a number");
  CAPTURE(cause);
  // Later releases turn it off unless the file system has io_uring.
  if (cause == "async_io" && ROCKSDB_MAJOR >= 8) return;
  if (cause == "prefix extractor") {
    db.options.prefix_extractor.reset(rocksdb::NewCappedPrefixTransform(2));
  }
  WriteInterleavedRuns(db);
  read.async_io = cause == "async_io";
  read.max_skippable_internal_keys =
      cause == "max_skippable_internal_keys" ? 1 : 0;
  read.tailing = cause == "tailing";
  OpenUnder(db, cause == "has a number" ? kTightBudget : kBudget);
  BlocksPerScan(db, 3000, /*rows=*/1, read);

  const BudgetReport report = ReportOf(db);
  CHECK(report.seek_filter_bytes == 0);
  REQUIRE(report.why_no_seek_filters.size() == 1);
  CHECK_THAT(report.why_no_seek_filters[0], Catch::Contains(cause));
}

TEST_CASE("Another comparator gets no seek filters", "[seeks]") {
  Database db;
  db.options.comparator = rocksdb::ReverseBytewiseComparator();
  WriteInterleavedRuns(db);
  OpenUnder(db, kBudget);
  CHECK(BlocksPerScan(db, 3000) > kSeekRuns - 0.1);
  const BudgetReport report = ReportOf(db);
  REQUIRE(report.why_no_seek_filters.size() == 1);
  CHECK_THAT(report.why_no_seek_filters[0], Catch::Contains("comparator"));
}

TEST_CASE("SstFileReader, which shows every entry, meets no placeholder",
          "[seeks]") {
  Database db;
  WriteInterleavedRuns(db);
  OpenUnder(db, kBudget);
  BlocksPerScan(db, 5000);
  std::vector<rocksdb::LiveFileMetaData> files;
  db->GetLiveFilesMetaData(&files);
  rocksdb::SstFileReader file(db->GetOptions());
  REQUIRE_OK(file.Open(files[0].db_path + files[0].name));

  std::set<std::string> keys;
  const std::unique_ptr<rocksdb::Iterator> row(file.NewIterator({}));
  for (row->SeekToFirst(); row->Valid(); row->Next())
    keys.insert(row->key().ToString());
  int wrong_rows = 0;
  for (int i = 0; i < 5000; ++i) {
    const std::string target = PresentKey(Scattered(i, kSeekKeys - kSeekRuns));
    row->Seek(target);
    wrong_rows += !row->Valid() || row->key() != *keys.lower_bound(target);
  }
  CHECK(wrong_rows == 0);
}

}  // namespace
}  // namespace bloomline
