// A budget's report only reads, and says what really happens.

#include <algorithm>
#include <tuple>

#include "budget/open_table.h"
#include "guest_support.h"

namespace bloomline {
namespace {

TEST_CASE("A report reads no file") {
  WatchedDisk disk;
  Database db;
  db.options.env = disk.env();
  SECTION("Resident filters") {}
  SECTION("Cached filters") { CacheFilters(db, CacheOf(8 << 20)); }
  SECTION("Closed files") { LimitOpenFiles(db); }
  OpenUnder(db, kTightBudget);
  AddFiles(db, 16, 2000);
  OpenUnder(db, kTightBudget);

  // First before any lookup, and then as reloads fall due.
  int64_t opens = 0;
  int64_t reads = 0;
  for (int round = 0; round < 20; ++round) {
    disk.ResetCounts();
    REQUIRE(ReportOf(db).files > 0);
    opens += disk.opens;
    reads += disk.reads;
    MissIn(db, round / 5, 200);
  }
  CHECK(opens == 0);
  CHECK(reads == 0);
}

int FiltersThatWantLoad() {
  std::shared_ptr<FilterBudget> budget;
  REQUIRE_OK(GetSharedBudget(kTightBudget, &budget));
  int count = 0;
  for (const auto& family : budget->state->Families()) {
    internal::OpenFamily& open = *family;
    const internal::MutexLock lock(open.mutex);
    open.tables.ForEach(open.mutex, [&](internal::OpenTable& table) {
      table.ForEachFilter(
          [&](const auto& filter) { count += filter.wants_load(); });
    });
  }
  return count;
}

TEST_CASE("A report resizes no filter, and makes none due for a reload") {
  Database db;
  OpenUnder(db, kTightBudget);
  FillLastLevel(db);
  MissIn(db, 0, 4000);
  // Too few lookups for a step, but the misses have moved.
  MissIn(db, 3, 30);

  const auto figures = [&] {
    const BudgetReport report = ReportOf(db);
    return std::tuple(report.used_bytes, report.wasted_reads, report.reloads,
                      report.levels.at(0).bits_per_key,
                      report.levels.at(0).right_bits_per_key);
  };
  const int due = FiltersThatWantLoad();
  const auto first = figures();
  for (int i = 0; i < 20; ++i) CHECK(figures() == first);
  CHECK(FiltersThatWantLoad() == due);
}

// As MissAnywhere(), in batches whose keys are too far apart to share a block.
double MissInBatches(Database& db, int batches) {
  constexpr int kBatch = 16;
  constexpr int kStride = kAllKeys / kBatch;
  int found = 0;
  const double blocks = DataBlocksTouched(db, [&] {
    for (int batch = 0; batch < batches; ++batch) {
      std::vector<std::string> keys(kBatch);
      for (int i = 0; i < kBatch; ++i) {
        keys[i] = AbsentKey(i * kStride + Scattered(batch, kStride));
      }
      const std::vector<rocksdb::Slice> slices(keys.begin(), keys.end());
      std::vector<rocksdb::PinnableSlice> values(kBatch);
      std::vector<rocksdb::Status> statuses(kBatch);
      db->MultiGet({}, db->DefaultColumnFamily(), kBatch, slices.data(),
                   values.data(), statuses.data());
      for (const auto& status : statuses) found += !status.IsNotFound();
    }
  });
  REQUIRE(found == 0);
  return blocks / (batches * kBatch);
}

TEST_CASE("A report shows the waste of files that it cannot thin") {
  const std::string files = GENERATE("stock", "unfiltered", "damaged");
  const bool uses_multi_get = GENERATE(false, true);
  const bool caches_filters = GENERATE(false, true);
  CAPTURE(files, uses_multi_get, caches_filters);
  Database db;
  // Five bits per key waste enough reads for a close count in few lookups.
  OpenUnder(db, files == "stock"     ? "bloomfilter:5"
                : files == "damaged" ? kBudget
                                     : "");
  FillLastLevel(db);
  if (files == "damaged") CloseAndDamageFilters(db);
  if (caches_filters) CacheFilters(db, CacheOf(8 << 20));
  OpenUnder(db, kBudget);

  // In a MultiGet, a stock filter's waste is estimated from a sample.
  const int batches = files == "stock" ? 4000 : 500;
  const double counted = uses_multi_get ? MissInBatches(db, batches)
                                        : MissAnywhere(db, kAllKeys, 8000);
  REQUIRE(counted > (files == "stock" ? 0.05 : 0.95));
  CHECK(ReportOf(db).wasted_reads == Approx(counted).epsilon(0.2));
}

TEST_CASE("A report shows the filters that max_open_files has read again") {
  constexpr int kKeysInEach = 4000;
  constexpr int kLookups = 2000;
  const bool caches_filters = GENERATE(false, true);
  CAPTURE(caches_filters);
  WatchedDisk disk;
  // A stored filter has 2 bytes for each key, and no other block is near that.
  std::atomic<int> filter_reads{0};
  disk.before_read = [&](size_t bytes) {
    filter_reads += bytes > 3 * kKeysInEach / 2;
  };
  Database db;
  db.options.env = disk.env();
  LimitOpenFiles(db);
  CacheFilters(db, CacheOf(16 << 10));
  db.table.cache_index_and_filter_blocks = caches_filters;
  OpenUnder(db, kBudget);
  const int keys = AddFiles(db, 24, kKeysInEach);

  filter_reads = 0;
  MissAnywhere(db, keys, kLookups);
  REQUIRE(filter_reads > 2 * 24);
  const BudgetReport report = ReportOf(db);
  CAPTURE(filter_reads.load(), kLookups);
  CHECK(report.reloads > 0);
  CHECK(report.reloaded_bytes > 0);
}

}  // namespace
}  // namespace bloomline
