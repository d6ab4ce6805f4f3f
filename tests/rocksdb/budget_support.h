#ifndef BLOOMLINE_TESTS_ROCKSDB_BUDGET_SUPPORT_H_
#define BLOOMLINE_TESTS_ROCKSDB_BUDGET_SUPPORT_H_

#include <rocksdb/statistics.h>
#include <rocksdb/table_properties.h>

#include <filesystem>
#include <fstream>
#include <iterator>
#include <memory>
#include <string>
#include <vector>

#include "bloomline/internal/budget_memory.h"
#include "support.h"

namespace bloomline {

inline constexpr uint64_t kAllBytes = ~uint64_t{0};

inline std::shared_ptr<FilterBudget> NewBudget(const std::string& spec) {
  std::shared_ptr<FilterBudget> budget;
  REQUIRE_OK(NewFilterBudget(spec, &budget));
  return budget;
}

inline BudgetReport ReportOf(FilterBudget& budget, rocksdb::DB& db) {
  BudgetReport report;
  REQUIRE_OK(GetBudgetReport(budget, db, &report));
  return report;
}

inline void RequireWithinLimit(FilterBudget& budget) {
  const internal::BudgetMemory memory = internal::MemoryOf(budget);
  REQUIRE(static_cast<double>(memory.used) <=
          1.02 * static_cast<double>(memory.limit));
}

struct StoredFilters {
  double bits_per_key() const { return 8 * bytes / keys; }

  double bytes = 0;
  double keys = 0;
};

inline StoredFilters StoredIn(rocksdb::DB& db) {
  rocksdb::TablePropertiesCollection tables;
  REQUIRE_OK(db.GetPropertiesOfAllTables(&tables));
  StoredFilters totals;
  for (const auto& [path, table] : tables) {
    totals.bytes += static_cast<double>(table->filter_size);
    totals.keys += static_cast<double>(table->num_filter_entries);
  }
  return totals;
}

inline std::string ContentsOf(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

// Flips a byte of each file's filter, which follows its data blocks.
inline void CloseAndDamageFilters(Database& db) {
  rocksdb::TablePropertiesCollection tables;
  REQUIRE_OK(db->GetPropertiesOfAllTables(&tables));
  db.Close();
  for (const auto& [path, table] : tables) {
    std::string bytes = ContentsOf(path);
    bytes.at(table->data_size + table->filter_size / 2) ^= 1;
    std::ofstream(path, std::ios::binary | std::ios::in) << bytes;
  }
}

// The data blocks that `work` touches on this thread, in the cache or not.
template <typename Work>
double DataBlocksTouched(Database& db, const Work& work) {
  const auto count = [&counts = *db.options.statistics] {
    return static_cast<double>(
        counts.getTickerCount(rocksdb::BLOCK_CACHE_DATA_HIT) +
        counts.getTickerCount(rocksdb::BLOCK_CACHE_DATA_MISS));
  };
  const double before = count();
  work();
  return count() - before;
}

// Four files of 8,000 present keys at level 6.
inline constexpr int kKeysPerFile = 8000;
inline constexpr int kFiles = 4;
inline constexpr int kAllKeys = kFiles * kKeysPerFile;

inline void FillLastLevel(Database& db) {
  for (int first = 0; first < kAllKeys; first += kKeysPerFile) {
    db.AddFile(first, first + kKeysPerFile);
    db.Compact(0, 6);
  }
}

// FillLastLevel(), and one more file at level 0, beyond its keys. If all files
// are at one level, a read-only instance keeps no statistics of data blocks,
// and MissIn() would see no waste.
inline void FillForReadOnly(Database& db) {
  FillLastLevel(db);
  db.AddFile(kAllKeys, kAllKeys + 10);
}

// Looks up absent keys in the range of one such file, and returns the wasted
// reads per lookup.
inline double MissIn(Database& db, int file, int count = 2000,
                     const rocksdb::ReadOptions& read = {},
                     rocksdb::ColumnFamilyHandle* family = nullptr) {
  if (family == nullptr) family = db->DefaultColumnFamily();
  int found = 0;
  const double blocks = DataBlocksTouched(db, [&] {
    std::string value;
    for (int i = 0; i < count; ++i) {
      const int key = file * kKeysPerFile + i * 37 % (kKeysPerFile - 1);
      found += !db->Get(read, family, AbsentKey(key), &value).IsNotFound();
    }
  });
  REQUIRE(found == 0);
  return blocks / count;
}

// At an average of 4 bits per key, a filter wastes a tenth of its misses or
// more. `miss` must bring that under a fiftieth within a few rounds.
template <typename Miss>
void RequireRecovery(FilterBudget& budget, const Miss& miss) {
  double wasted_reads = 1;
  for (int round = 0; round < 20 && wasted_reads >= 0.02; ++round) {
    wasted_reads = miss();
    RequireWithinLimit(budget);
  }
  REQUIRE(wasted_reads < 0.02);
}

inline void RequireMemoryToFollow(FilterBudget& budget, Database& db,
                                  const rocksdb::ReadOptions& read = {}) {
  for (const int hot_file : {1, 3}) {
    CAPTURE(hot_file);
    RequireRecovery(budget, [&] { return MissIn(db, hot_file, 4000, read); });
  }
}

}  // namespace bloomline

#endif  // BLOOMLINE_TESTS_ROCKSDB_BUDGET_SUPPORT_H_
