#ifndef BLOOMLINE_TESTS_ROCKSDB_BUDGET_SUPPORT_H_
#define BLOOMLINE_TESTS_ROCKSDB_BUDGET_SUPPORT_H_

#include <rocksdb/table_properties.h>

#include <memory>
#include <string>
#include <vector>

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

// Of each file at `level`, in RocksDB's order. They come from the files' own
// properties, and so do not depend on the budget's books.
inline std::vector<double> BitsAt(
    rocksdb::DB& db, int level, rocksdb::ColumnFamilyHandle* family = nullptr) {
  if (family == nullptr) family = db.DefaultColumnFamily();
  rocksdb::ColumnFamilyMetaData tree;
  db.GetColumnFamilyMetaData(family, &tree);
  rocksdb::TablePropertiesCollection tables;
  REQUIRE_OK(db.GetPropertiesOfAllTables(family, &tables));
  std::vector<double> bits;
  for (const rocksdb::SstFileMetaData& file : tree.levels.at(level).files) {
    const auto& table =
        *tables.at(file.directory + "/" + file.relative_filename);
    bits.push_back(8.0 * static_cast<double>(table.filter_size) /
                   static_cast<double>(table.num_filter_entries));
  }
  return bits;
}

struct FilterTotals {
  double bits_per_key() const { return 8 * bytes / keys; }

  double bytes = 0;
  double keys = 0;
};

inline FilterTotals TotalsOf(rocksdb::DB& db) {
  rocksdb::TablePropertiesCollection tables;
  REQUIRE_OK(db.GetPropertiesOfAllTables(&tables));
  FilterTotals totals;
  for (const auto& [path, table] : tables) {
    totals.bytes += static_cast<double>(table->filter_size);
    totals.keys += static_cast<double>(table->num_filter_entries);
  }
  return totals;
}

// Makes `count` different lookups, for absent keys between `first` and `end`.
inline void Miss(rocksdb::DB& db, int first, int end, int count = 30'000,
                 rocksdb::ColumnFamilyHandle* family = nullptr) {
  if (family == nullptr) family = db.DefaultColumnFamily();
  int found = 0;
  std::string value;
  for (int i = 0; i < count; ++i) {
    const std::string key =
        AbsentKey(first + i * 7 % (end - first)) + std::to_string(i);
    found += !db.Get({}, family, key, &value).IsNotFound();
  }
  REQUIRE(found == 0);
}

// Eight files of 2,000 present keys at level 6.
inline constexpr int kKeysPerFile = 2000;
inline constexpr int kFiles = 8;
inline constexpr int kAllKeys = kFiles * kKeysPerFile;

inline void FillLastLevel(Database& db) {
  for (int first = 0; first < kAllKeys; first += kKeysPerFile) {
    db.AddFile(first, first + kKeysPerFile);
    db.Compact(0, 6);
  }
}

// The file at `hot` must have far more than the others.
inline void RequireHotFile(const std::vector<double>& bits, size_t hot) {
  CAPTURE(bits);
  for (size_t file = 0; file < bits.size(); ++file) {
    if (file != hot) REQUIRE(bits.at(hot) > bits[file] + 4);
  }
}

}  // namespace bloomline

#endif  // BLOOMLINE_TESTS_ROCKSDB_BUDGET_SUPPORT_H_
