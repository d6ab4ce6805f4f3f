#ifndef BLOOMLINE_TESTS_ROCKSDB_GUEST_SUPPORT_H_
#define BLOOMLINE_TESTS_ROCKSDB_GUEST_SUPPORT_H_

// The guest tests run one program under stock RocksDB and under a budget, and
// require that it fares no worse under the budget. They count, and never time.

#include <rocksdb/cache.h>

#include <memory>
#include <string>

#include "budget_support.h"
#include "watched_disk.h"

namespace bloomline {

inline constexpr char kStock[] = "bloomfilter:10";
inline constexpr char kBudget[] = "bloomline.budget";

// This wastes a tenth of its misses until it has moved memory to the file that
// takes them. So it matches stock only if filters can be read again.
inline constexpr char kTightBudget[] = "bloomline.budget:4";

// Stock wastes a read on 1 in 100 misses. Which keys pass a filter is chance,
// so a budget may waste this much more. A lost filter wastes 0.1 to 1.
inline constexpr double kWasteByChance = 0.01;

// Makes `db.options` anew from `db.table`, with a budget or a stock policy.
inline void Configure(Database& db, const std::string& spec) {
  const bool is_budget = spec.rfind(kBudget, 0) == 0;
  db.Close();
  db.options.listeners.clear();
  db.table.filter_policy = is_budget ? nullptr : PolicyFor(spec);
  db.options.table_factory.reset(rocksdb::NewBlockBasedTableFactory(db.table));
  if (is_budget) REQUIRE_OK(UseFilter(spec, &db.options));
}

inline void OpenUnder(Database& db, const std::string& spec) {
  Configure(db, spec);
  db.OpenAsConfigured();
}

// One shard, so that what fits does not depend on the hashes of cache keys.
inline rocksdb::LRUCacheOptions CacheOf(size_t bytes) {
  rocksdb::LRUCacheOptions cache;
  cache.capacity = bytes;
  cache.num_shard_bits = 0;
  return cache;
}

inline void CacheFilters(Database& db, const rocksdb::LRUCacheOptions& cache) {
  db.table.cache_index_and_filter_blocks = true;
  db.table.block_cache = rocksdb::NewLRUCache(cache);
}

// RocksDB then keeps 10 SST files open.
inline void LimitOpenFiles(Database& db) {
  db.options.max_open_files = 20;
  db.options.table_cache_numshardbits = 0;
}

// Writes files of consecutive keys to level 6, and returns the number of keys.
inline int AddFiles(Database& db, int files, int keys_per_file) {
  for (int file = 0; file < files; ++file) {
    db.AddFile(file * keys_per_file, (file + 1) * keys_per_file);
    db.Compact(0, 6);
  }
  return files * keys_per_file;
}

// The `i`-th of a series that visits all of `keys` keys in long strides.
inline int Scattered(int i, int keys) {
  return static_cast<int>(int64_t{i} * 7919 * 7919 % keys);
}

// Looks up `count` absent keys all over the first `keys` keys, and returns the
// wasted reads per lookup. Another `round` takes other keys.
inline double MissAnywhere(Database& db, int keys, int count, int round = 0,
                           const rocksdb::ReadOptions& read = {}) {
  int found = 0;
  const double blocks = DataBlocksTouched(db, [&] {
    std::string value;
    for (int i = round * count; i < (round + 1) * count; ++i) {
      found +=
          !db->Get(read, AbsentKey(Scattered(i, keys)), &value).IsNotFound();
    }
  });
  REQUIRE(found == 0);
  return blocks / count;
}

// The wasted reads per lookup in one file of FillLastLevel(), after 16,000
// misses there have shown a budget where its memory is needed.
inline double WasteOnceWarm(Database& db, int file) {
  // The statistics that measure the waste must be working.
  std::string value;
  REQUIRE(DataBlocksTouched(db, [&] {
            (void)db->Get({}, PresentKey(file * kKeysPerFile), &value);
          }) >= 1);
  MissIn(db, file, 16'000);
  return MissIn(db, file, 4000);
}

inline BudgetReport ReportOf(Database& db) {
  BudgetReport report;
  REQUIRE_OK(GetBudgetReport(*db, &report));
  return report;
}

}  // namespace bloomline

#endif  // BLOOMLINE_TESTS_ROCKSDB_GUEST_SUPPORT_H_
