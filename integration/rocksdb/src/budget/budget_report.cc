#include "budget/budget_report.h"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>
#include <vector>

#include "budget/budget_table_factory.h"
#include "budget/open_table.h"
#include "budget/outlook.h"

namespace bloomline {
namespace internal {
namespace {

constexpr size_t kWorstFiles = 16;

double PerKey(double bytes, uint64_t keys) {
  return 8 * bytes / static_cast<double>(std::max<uint64_t>(keys, 1));
}

// Adds up the open tables, one at a time.
class ReportMaker {
 public:
  ReportMaker(FilterBudget& budget, rocksdb::DB* db) : budget_(budget) {
    if (db != nullptr) ListFiles(*db);
    ChoosePools();
    double lookups = 0;
    for (const auto& pool : pools_) {
      lookups += weights_[pool.get()] =
          static_cast<double>(pool->lookups() + 1);
    }
    for (auto& [pool, weight] : weights_) weight /= lookups;
  }

  // Needs the budget's mutex.
  void Add(OpenTable& table) {
    const Folder& folder = table.folder();
    const OpenTable::Summary summary = table.summary();
    if (table.number() == 0 || weights_.count(&folder.pool) == 0) return;
    if (!table.is_resized()) {
      report_.earlier_bytes += summary.filter_bytes;
      report_.budget_bytes += budget_.allowance().BytesForFile({summary.keys});
    }

    const auto found = by_place_.find({folder.path, table.number()});
    const rocksdb::LiveFileMetaData* const live =
        found != by_place_.end() ? found->second : nullptr;
    // RocksDB keeps a replaced file open for as long as an iterator needs it.
    if (live == nullptr && folders_.count(folder.path) > 0) return;
    if (live != nullptr) table.level = static_cast<int16_t>(live->level);
    const std::string& database = live ? database_ : folder.path;
    const std::string& family =
        live ? live->column_family_name : folder.family->name();
    ++report_.files;
    if (table.is_resized()) ++report_.resized_files;
    AddToLevel(table, levels_[{database, family, table.level}]);

    const std::string place = family + " of " + database;
    if (const char* const obstacle = folder.family->obstacle()) {
      warnings_.insert(
          place +
          " cannot resize filters, so each has the average size: " + obstacle);
    }
    if (folder.family->optimizes_for_hits()) {
      warnings_.insert(place + ": " + kOptimizesForHits);
    }
    if (!summary.is_known) {
      warnings_.insert(place +
                       " has files that could not be read again, so their "
                       "filters cannot be loaded: "
                       "they were deleted or moved, or the database's Env was "
                       "set after UseBudget()");
    }
    if (live != nullptr && summary.gains_from_rewrite) {
      worst_.emplace(
          RewriteRank(*live, live->level, summary.filter_bytes > 0),
          BudgetFile{
              database, family, live->level, table.number(),
              PerKey(static_cast<double>(summary.filter_bytes), summary.keys),
              folder.family->LeastStoredBitsPerKey()});
      if (worst_.size() > kWorstFiles) worst_.erase(std::prev(worst_.end()));
    }
  }

  BudgetReport Finish() {
    report_.used_bytes = report_.earlier_bytes;
    for (const auto& pool : pools_) {
      AddOutlook(*pool, weights_[pool.get()], &report_);
    }
    report_.warnings = WarningsAbout(report_);
    for (auto& [place, level] : levels_) {
      std::tie(level.database, level.column_family, level.level) = place;
      level.bits_per_key = PerKey(level.bits_per_key, level.keys);
      level.right_bits_per_key = PerKey(level.right_bits_per_key, level.keys);
      report_.levels.push_back(std::move(level));
    }
    for (auto& entry : worst_) {
      report_.worst_files.push_back(std::move(entry.second));
    }
    if (std::any_of(pools_.begin(), pools_.end(), [](const auto& pool) {
          return !pool->totals().affords_floor;
        })) {
      report_.warnings.emplace_back(
          "the budget is too small to give every key the floor: raise it");
    }
    report_.warnings.insert(report_.warnings.end(), warnings_.begin(),
                            warnings_.end());
    return std::move(report_);
  }

 private:
  void ListFiles(rocksdb::DB& db) {
    database_ = db.GetName();
    db.GetLiveFilesMetaData(&live_files_);
    for (const rocksdb::LiveFileMetaData& file : live_files_) {
      by_place_[{file.directory, file.file_number}] = &file;
      folders_.insert(file.directory);
    }
    folders_.insert(database_);
  }

  // An automatic budget has pools for each cache, and only those that the
  // database uses are reported.
  void ChoosePools() {
    pools_ = budget_.Pools();
    if (folders_.empty() || !budget_.allowance().is_automatic) return;
    std::set<const FilterPool*> used;
    budget_.tables().ForEach(budget_.mutex(), [&](const OpenTable& table) {
      if (folders_.count(table.folder().path) > 0) {
        used.insert(&table.folder().pool);
      }
    });
    pools_.erase(std::remove_if(pools_.begin(), pools_.end(),
                                [&](const auto& pool) {
                                  return used.count(pool.get()) == 0;
                                }),
                 pools_.end());
  }

  // Until Finish(), the level's two sizes are sums in bytes.
  void AddToLevel(const OpenTable& table, BudgetLevel& level) const {
    const OpenTable::Summary summary = table.summary();
    ++level.files;
    level.keys += summary.keys;
    if (!table.is_resized()) {
      level.bits_per_key += static_cast<double>(summary.filter_bytes);
      level.right_bits_per_key += static_cast<double>(summary.filter_bytes);
    }
    const FilterPool& pool = table.folder().pool;
    const double weight = weights_.at(&pool);
    table.stand_ins().ForEach([&](const StandIn& stand_in) {
      const FilterPool::Figures figures = pool.FiguresOf(stand_in);
      level.bits_per_key += figures.bytes;
      level.right_bits_per_key += figures.right_bits_per_key * figures.keys / 8;
      level.misses += weight * figures.misses;
      level.wasted_reads += weight * figures.wasted_reads;
    });
  }

  FilterBudget& budget_;
  std::string database_;
  std::vector<rocksdb::LiveFileMetaData> live_files_;
  std::map<std::pair<std::string_view, uint64_t>,
           const rocksdb::LiveFileMetaData*>
      by_place_;
  std::set<std::string_view> folders_;
  std::vector<std::shared_ptr<FilterPool>> pools_;
  std::map<const FilterPool*, double> weights_;  // Shares of the lookups.

  BudgetReport report_;
  std::map<std::tuple<std::string, std::string, int>, BudgetLevel> levels_;
  std::multimap<std::pair<double, int>, BudgetFile> worst_;
  std::set<std::string> warnings_;
};

}  // namespace

rocksdb::Status CheckDatabase(rocksdb::DB& db) {
  if (BudgetListener::In(db.GetDBOptions())) return rocksdb::Status::OK();
  return rocksdb::Status::InvalidArgument(
      "the database was not opened with this budget",
      "pass its options to UseFilter() or UseBudget() first");
}

BudgetReport ReportOn(FilterBudget& budget, rocksdb::DB* db) {
  budget.Settle();
  ReportMaker maker(budget, db);
  budget.tables().ForEach(budget.mutex(),
                          [&](OpenTable& table) { maker.Add(table); });
  return maker.Finish();
}

}  // namespace internal

rocksdb::Status GetBudgetReport(FilterBudget& budget, rocksdb::DB& db,
                                BudgetReport* report) {
  rocksdb::Status status = internal::CheckDatabase(db);
  if (status.ok()) *report = internal::ReportOn(budget, &db);
  return status;
}

rocksdb::Status GetBudgetReport(rocksdb::DB& db, BudgetReport* report) {
  const auto family = internal::FamilyOf(db.GetOptions());
  if (family != nullptr) return GetBudgetReport(family->budget(), db, report);
  return rocksdb::Status::InvalidArgument(
      "the default column family has no budget",
      "pass its options to UseFilter() or UseBudget() first");
}

}  // namespace bloomline
