// A budget needs no more of a database's files than stock RocksDB does.

#include <rocksdb/comparator.h>

#include <algorithm>
#include <chrono>
#include <cstring>
#include <thread>

#include "guest_support.h"
#include "support/failing_new.h"

namespace bloomline {
namespace {

TEST_CASE("A reader keeps filtering files that the primary has deleted") {
  const bool is_secondary = GENERATE(false, true);
  CAPTURE(is_secondary);
  const auto waste_under = [&](const std::string& spec) {
    Database primary;
    OpenUnder(primary, spec);
    FillForReadOnly(primary);
    primary.Close();
    primary.options.table_factory.reset();

    Database reader;
    if (is_secondary) {
      reader.primary_path = primary.path();
    } else {
      reader.read_only = true;
      std::filesystem::remove(reader.path());
      std::filesystem::create_directory_symlink(primary.path(), reader.path());
    }
    OpenUnder(reader, spec);
    WasteOnceWarm(reader, 3);

    // The primary is another process as a rule, so it shares no budget.
    OpenUnder(primary, kStock);
    std::vector<rocksdb::LiveFileMetaData> files;
    primary->GetLiveFilesMetaData(&files);
    primary.AddFile(0, kAllKeys, 100);
    primary.Compact(0, 6);
    for (const rocksdb::LiveFileMetaData& file : files) {
      REQUIRE(!std::filesystem::exists(primary.path() + file.name));
    }
    return WasteOnceWarm(reader, 0);
  };
  const double stock = waste_under(kStock);
  CHECK(waste_under(kTightBudget) <= stock + kWasteByChance);
}

// RocksDB serves such a database by a class of its own, which calls the table
// readers directly.
TEST_CASE("A read-only database of one level follows its misses") {
  const auto waste_under = [](const std::string& spec) {
    WatchedDisk disk;
    Database db;
    db.options.env = disk.env();
    OpenUnder(db, spec);
    FillLastLevel(db);
    db.read_only = true;
    OpenUnder(db, spec);

    rocksdb::ReadOptions read;
    read.fill_cache = false;  // So that each wasted read reaches the disk.
    MissIn(db, 3, 16'000, read);
    MissIn(db, 0, 16'000, read);
    disk.ResetCounts();
    MissIn(db, 0, 4000, read);
    return static_cast<double>(disk.reads) / 4000;
  };
  const double stock = waste_under(kStock);
  REQUIRE(stock > 0);
  CHECK(waste_under(kTightBudget) <= stock + kWasteByChance);
}

TEST_CASE(
    "Files that max_open_files closes keep filtering, for no more bytes") {
  const bool caches_filters = GENERATE(false, true);
  CAPTURE(caches_filters);
  struct Cost {
    double waste;
    double bytes;
  };
  const auto cost_under = [&](const std::string& spec) {
    WatchedDisk disk;
    Database db;
    db.options.env = disk.env();
    LimitOpenFiles(db);
    CacheFilters(db, CacheOf(8 << 20));
    db.table.cache_index_and_filter_blocks = caches_filters;
    OpenUnder(db, spec);
    const int keys = AddFiles(db, 24, 4000);
    OpenUnder(db, spec);

    MissAnywhere(db, keys, 3000);
    disk.ResetCounts();
    const double waste = MissAnywhere(db, keys, 3000, /*round=*/1);
    REQUIRE(disk.opens > 1000);
    return Cost{waste, static_cast<double>(disk.bytes)};
  };
  const Cost stock = cost_under(kStock);
  const Cost budget = cost_under(kBudget);
  CHECK(budget.waste <= stock.waste + kWasteByChance);
  // An opening reads under 2 KiB here, and up to 60 bytes more of our files.
  CHECK(budget.bytes <= 1.05 * stock.bytes);
}

TEST_CASE("Filters work from the first lookup after a slow opening") {
  constexpr int kSlowFiles = 60;
  struct Cost {
    double waste;
    int64_t opens;
  };
  const auto cost_under = [](const std::string& spec) {
    WatchedDisk disk;
    std::atomic<bool> is_slow{false};
    disk.before_open = [&] {
      if (is_slow) std::this_thread::sleep_for(std::chrono::milliseconds(8));
    };
    Database db;
    db.options.env = disk.env();
    OpenUnder(db, spec);
    const int keys = AddFiles(db, kSlowFiles, 2000);
    db.Close();

    is_slow = true;
    disk.ResetCounts();
    OpenUnder(db, spec);
    const double waste = MissAnywhere(db, keys, 3000);
    return Cost{waste, disk.opens};
  };
  const Cost stock = cost_under(kStock);
  const Cost budget = cost_under(kBudget);
  CHECK(budget.waste <= stock.waste + kWasteByChance);
  CHECK(budget.opens <= stock.opens);
}

// Orders keys as little-endian integers, which is far from bytewise order.
class IntegerOrder final : public rocksdb::Comparator {
 public:
  static std::string Key(uint64_t number) {
    std::string key;
    for (int i = 0; i < 8; ++i) key += static_cast<char>(number >> (8 * i));
    return key;
  }

  const char* Name() const override { return "IntegerOrder"; }

  int Compare(const rocksdb::Slice& a, const rocksdb::Slice& b) const override {
    for (size_t i = 8; i-- > 0;) {
      const int difference = std::memcmp(a.data() + i, b.data() + i, 1);
      if (difference != 0) return difference;
    }
    return 0;
  }

  bool CanKeysWithDifferentByteContentsBeEqual() const override {
    return false;
  }
  void FindShortestSeparator(std::string* /*start*/,
                             const rocksdb::Slice& /*limit*/) const override {}
  void FindShortSuccessor(std::string* /*key*/) const override {}
};

// RocksDB splits overlapping range deletions as it opens a file. These do not
// overlap, but under any other comparator they would, at a quadratic cost.
TEST_CASE("Range deletions under an integer comparator cost no more memory") {
  struct Cost {
    double peak_bytes;
    int64_t opens;
  };
  const auto cost_under = [](const std::string& spec) {
    WatchedDisk disk;
    // A file's filter is read after its range deletions have been split.
    std::atomic<int64_t> peak{0};
    disk.before_read = [&](size_t /*bytes*/) {
      peak = std::max(peak.load(), heap_bytes.load());
    };
    const IntegerOrder order;
    Database db;
    db.options.env = disk.env();
    db.options.comparator = &order;
    OpenUnder(db, spec);

    const int64_t before = heap_bytes;
    rocksdb::WriteBatch batch;
    for (uint64_t first = 0; first < 4000 * 101; first += 101) {
      batch.DeleteRange(IntegerOrder::Key(first),
                        IntegerOrder::Key(first + 99));
      batch.Put(IntegerOrder::Key(first + 100), "value");
    }
    REQUIRE_OK(db->Write({}, &batch));
    REQUIRE_OK(db->Flush({}));
    std::string value;
    REQUIRE_OK(db->Get({}, IntegerOrder::Key(100), &value));
    return Cost{static_cast<double>(peak - before), disk.opens};
  };
  const Cost stock = cost_under(kStock);
  const Cost budget = cost_under(kBudget);
  CHECK(budget.peak_bytes <= 1.25 * stock.peak_bytes);
  CHECK(budget.opens <= stock.opens);
}

}  // namespace
}  // namespace bloomline
