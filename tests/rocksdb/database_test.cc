// Each way in which RocksDB builds and reads filters.

#include <rocksdb/perf_context.h>
#include <rocksdb/slice_transform.h>
#include <rocksdb/sst_file_writer.h>

#include <algorithm>
#include <random>

#include "support.h"

namespace bloomline {
namespace {

// Counts the filter probes of this thread that answered "absent".
class SkipCounter {
 public:
  SkipCounter() {
    rocksdb::SetPerfLevel(rocksdb::PerfLevel::kEnableCount);
    rocksdb::get_perf_context()->Reset();
  }
  uint64_t skips() const {
    return rocksdb::get_perf_context()->bloom_sst_miss_count;
  }
};

TEST_CASE("Get and MultiGet find every key and skip absent ones") {
  const char* spec = GENERATE("bloomline.bloom:10", "bloomline.compact:10");
  Database db;
  db.table.detect_filter_construct_corruption = true;
  if (GENERATE(false, true)) db.PartitionFilters(512);
  SECTION("filters held by the table") {}
  SECTION("filters in the block cache") {
    db.table.cache_index_and_filter_blocks = true;
  }
  SECTION("mmap without a block cache") {
    db.options.allow_mmap_reads = true;
    db.table.no_block_cache = true;
  }
  db.Open(spec);
  db.AddFile(0, 3000, 2);
  db.AddFile(1, 3000, 2);
  CHECK(db.CheckReads(3000) < 0.02);
  db.Compact(0, 1);
  CHECK(db.CheckReads(3000) < 0.02);
}

constexpr size_t kPrefixBytes = 3;

// Some are shorter than a prefix, and some are their own prefix.
std::string RandomKey(std::mt19937& random) {
  std::string key(1 + random() % 6, '\0');
  for (char& c : key) c = static_cast<char>(0x7a + random() % 12);
  return key;
}

// All that a prefix seek in each direction, and a Get, promise for `target`.
std::string RowsAround(rocksdb::DB& db, const std::string& target) {
  std::string rows;
  rows += db.Get({}, target, &rows).ok() ? "|" : "-|";
  if (target.size() < kPrefixBytes) return rows;

  const std::unique_ptr<rocksdb::Iterator> it(db.NewIterator({}));
  const auto in_prefix = [&] {
    return it->Valid() && it->key().starts_with({target.data(), kPrefixBytes});
  };
  for (it->Seek(target); in_prefix(); it->Next()) {
    rows += it->key().ToString() + ">";
  }
  for (it->SeekForPrev(target); in_prefix(); it->Prev()) {
    rows += it->key().ToString() + "<";
  }
  return rows + it->status().ToString();
}

TEST_CASE("Prefix seeks give the same rows as a database with no filter") {
  Database db;
  db.options.prefix_extractor.reset(
      rocksdb::NewFixedPrefixTransform(kPrefixBytes));
  db.table.block_size = 64;
  db.table.whole_key_filtering = GENERATE(false, true);
  if (const size_t bytes = GENERATE(0, 1, 200)) db.PartitionFilters(bytes);
  db.Open(GENERATE("bloomline.bloom:10", "bloomline.compact:10"));

  std::mt19937 random(1);
  std::vector<std::string> targets;
  for (int i = 0; i < 2400; ++i) {
    targets.push_back(RandomKey(random));
    if (i % 2 == 0) db->Put({}, targets.back(), std::to_string(i));
    if (i % 1200 == 1199) REQUIRE_OK(db->Flush({}));
  }
  const auto read_all = [&] {
    std::vector<std::string> rows;
    rows.reserve(targets.size());
    for (const auto& target : targets) rows.push_back(RowsAround(*db, target));
    return rows;
  };

  const SkipCounter filtered;
  const std::vector<std::string> rows = read_all();
  CHECK(filtered.skips() > 3000);

  db.Open("");
  const SkipCounter unfiltered;
  const std::vector<std::string> expected = read_all();
  const auto [got, wanted] =
      std::mismatch(rows.begin(), rows.end(), expected.begin());
  if (got != rows.end()) FAIL(*got << " instead of " << *wanted);
  CHECK(unfiltered.skips() == 0);
}

// Orders keys that end in an 8-byte timestamp, newest first.
class TimestampComparator : public rocksdb::Comparator {
 public:
  TimestampComparator() : Comparator(kBytes) {}
  const char* Name() const override { return "TimestampComparator"; }
  void FindShortestSeparator(std::string*,
                             const rocksdb::Slice&) const override {}
  void FindShortSuccessor(std::string*) const override {}

  int Compare(const rocksdb::Slice& a, const rocksdb::Slice& b) const override {
    const int order = CompareWithoutTimestamp(a, true, b, true);
    return order != 0 ? order : b.compare(a);
  }
  int CompareTimestamp(const rocksdb::Slice& a,
                       const rocksdb::Slice& b) const override {
    return a.compare(b);
  }
  using Comparator::CompareWithoutTimestamp;
  int CompareWithoutTimestamp(const rocksdb::Slice& a, bool a_has_time,
                              const rocksdb::Slice& b,
                              bool b_has_time) const override {
    return rocksdb::Slice(a.data(), a.size() - (a_has_time ? kBytes : 0))
        .compare({b.data(), b.size() - (b_has_time ? kBytes : 0)});
  }

 private:
  static constexpr size_t kBytes = 8;
};

TEST_CASE("A key is found at any later timestamp") {
  const TimestampComparator comparator;
  Database db;
  db.options.comparator = &comparator;
  if (GENERATE(false, true)) db.PartitionFilters(256);
  db.Open("bloomline.auto:10,transform:none");
  for (int i = 0; i < 1000; ++i) {
    db->Put({}, PresentKey(i), "00000001", "old");
    db->Put({}, PresentKey(i), "00000005", "new");
  }
  REQUIRE_OK(db->Flush({}));

  const rocksdb::Slice time("00000003");
  rocksdb::ReadOptions read;
  read.timestamp = &time;
  const SkipCounter counter;
  int right = 0;
  for (int i = 0; i < 1000; ++i) {
    std::string value;
    right += db->Get(read, PresentKey(i), &value).ok() && value == "old" &&
             db->Get(read, AbsentKey(i), &value).IsNotFound();
  }
  CHECK(right == 1000);
  CHECK(counter.skips() > 970);
  CHECK(db.Report().groups.at(0).expected_rate.value_or(1) < 0.01);
}

TEST_CASE("An SstFileWriter's file gets the plain target") {
  Database db;
  db.Open("bloomline.auto:10,L0-6:none,last:none");
  const std::string path = db.path() + "/external.table";
  rocksdb::SstFileWriter writer(rocksdb::EnvOptions(), db.options);
  REQUIRE_OK(writer.Open(path));
  for (int i = 0; i < 5000; ++i) writer.Put(PresentKey(i), "value");
  REQUIRE_OK(writer.Finish());
  REQUIRE_OK(db->IngestExternalFile({path}, {}));

  CHECK(db.CheckReads(5000) < 0.02);
  const FileGroup group = db.Report().groups.at(0);
  CHECK(group.bits_per_key() < 8);
  CHECK_THAT(group.expected_rate.value_or(1), WithinRel(0.0096, 0.1));
}

}  // namespace
}  // namespace bloomline
