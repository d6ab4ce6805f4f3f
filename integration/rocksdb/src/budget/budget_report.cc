#include "budget/budget_report.h"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>
#include <vector>

#include "bloomline/internal/budget_memory.h"
#include "budget/advice.h"
#include "budget/listener.h"
#include "budget/open_table.h"
#include "budget/table_factory.h"
#include "engine/table_options.h"

namespace bloomline {
namespace internal {
namespace {

using Families = std::vector<std::shared_ptr<OpenFamily>>;

constexpr size_t kWorstFiles = 16;

double PerKey(double bytes, uint64_t keys) {
  return 8 * bytes / static_cast<double>(std::max<uint64_t>(keys, 1));
}

// Each is valid while `budget` and `families` are.
std::set<const FilterPool*> PoolsOf(const BudgetState& budget,
                                    const Families& families) {
  std::set<const FilterPool*> pools;
  if (budget.pool()) pools.insert(budget.pool().get());
  for (const auto& family : families) pools.insert(&family->pool());
  return pools;
}

// Adds up the open tables, one at a time.
class ReportMaker {
 public:
  ReportMaker(const BudgetState& budget, rocksdb::DB* db)
      : budget_(budget), families_(budget.Families()) {
    if (db != nullptr) FocusOn(*db);
    double lookups = 0;
    for (const FilterPool* pool : PoolsOf(budget, families_)) {
      pools_[pool] = {pool->SurveyNow(),
                      static_cast<double>(pool->lookups() + 1)};
      lookups += pools_[pool].weight;
    }
    for (auto& entry : pools_) entry.second.weight /= lookups;
  }

  BudgetReport Make() {
    std::set<const SeekPool*> seek_pools;
    for (const auto& family : families_) {
      OpenFamily& open = *family;
      const MutexLock lock(open.mutex);
      const std::string name = open.name;
      open.tables.ForEach(open.mutex,
                          [&](OpenTable& table) { Add(table, name); });
      if (budget_.pool() == nullptr) seek_pools.insert(&open.arbiter().seeks());
      if (std::string text = WarningAbout(open.index_load()); !text.empty()) {
        warnings_.insert(text.append(" (")
                             .append(name)
                             .append(" in ")
                             .append(open.database().path())
                             .append(")"));
      }
      if (const char* const cause = open.seek_refusal()) {
        report_.why_no_seek_filters.push_back(
            name + " in " + open.database().path() + ": " + cause);
      }
    }
    for (const SeekPool* pool : seek_pools) AddSeeks(*pool, &report_);
    CountClosedFiles();

    report_.used_bytes = report_.earlier_bytes;
    for (const auto& [pool, it] : pools_) {
      AddTotals(*pool, it.survey.curve, it.survey.wasted_reads, it.weight,
                &report_);
      if (pool->totals().affords_floor) continue;
      warnings_.insert(
          "the budget is too small to give every key the floor: raise it");
    }
    if (const char* const mismatch = PrivateClassMismatch()) {
      warnings_.insert(std::string("the budget is only half in force: ") +
                       mismatch);
    }
    report_.warnings = WarningsAbout(report_);
    report_.warnings.insert(report_.warnings.end(), warnings_.begin(),
                            warnings_.end());
    for (auto& [place, level] : levels_) {
      std::tie(level.database, level.column_family, level.level) = place;
      level.bits_per_key = PerKey(level.bits_per_key, level.keys);
      level.right_bits_per_key = PerKey(level.right_bits_per_key, level.keys);
      report_.levels.push_back(std::move(level));
    }
    for (auto& entry : worst_) {
      report_.worst_files.push_back(std::move(entry.second));
    }
    return std::move(report_);
  }

 private:
  struct SurveyedPool {
    FilterPool::Survey survey;
    double weight = 0;  // Its share of the lookups.
  };

  // An automatic budget has pools for each cache, and only those that the
  // database uses are reported.
  void FocusOn(rocksdb::DB& db) {
    database_ = OpenDatabase::Find(db);
    database_name_ = db.GetName();
    db.GetLiveFilesMetaData(&live_files_);
    for (const auto& file : live_files_)
      unseen_files_[file.file_number] = &file;

    std::set<const FilterPool*> used = {budget_.pool().get()};
    for (const auto& family : families_) {
      if (&family->database() == database_.get()) used.insert(&family->pool());
    }
    families_.erase(std::remove_if(families_.begin(), families_.end(),
                                   [&](const auto& family) {
                                     return used.count(&family->pool()) == 0;
                                   }),
                    families_.end());
  }

  void Add(OpenTable& table, const std::string& family_name) {
    const OpenFamily& family = table.family();
    const rocksdb::TableProperties& file = table.properties();
    const bool is_pooled = table.filter() == OpenTable::Filter::kPooled;
    if (!is_pooled) {
      report_.earlier_bytes += file.filter_size;
      report_.budget_bytes +=
          budget_.allowance().BytesForFile({FilterKeysOf(file)});
    }

    const rocksdb::LiveFileMetaData* live = nullptr;
    if (&family.database() == database_.get()) {
      // RocksDB keeps a replaced file open for as long as an iterator needs it.
      const auto entry = unseen_files_.extract(table.number());
      if (!entry) return;
      live = entry.mapped();
      own_families_.insert(live->column_family_name);
    }
    const std::string& database =
        live ? database_name_ : family.database().path();
    const std::string& name = live ? live->column_family_name : family_name;
    const int level = live ? live->level : table.level();
    ++report_.files;
    if (is_pooled) ++report_.resized_files;
    if (is_pooled || Spec::OfFilterIn(file)) ++report_.bloomline_files;
    AddToLevel(table, levels_[{database, name, level}]);

    const StoredFilters& stored = family.stored();
    if (const char* const cause = stored.WhyHalfInForce()) {
      warnings_.insert("the budget of " + name + " in " + database +
                       " is only half in force: " + cause);
    }
    if (!family.may_use_filters()) {
      warnings_.insert(
          name + " in " + database + " has no filters: " +
          stored.policy->NeedOfTransform(*family.comparator()).getState());
    } else if (live != nullptr && stored.GainsFromRewrite(file)) {
      worst_.emplace(
          RewriteRank(*live, level, file.filter_size > 0),
          BudgetFile{
              database, name, level, table.number(),
              PerKey(static_cast<double>(file.filter_size), FilterKeysOf(file)),
              stored.policy->spec().written_policy ? 0
                                                   : stored.LeastBitsPerKey()});
      if (worst_.size() > kWorstFiles) worst_.erase(std::prev(worst_.end()));
    }
  }

  // Until Make() ends, the level's two sizes are sums in bytes.
  void AddToLevel(OpenTable& table, BudgetLevel& level) const {
    const rocksdb::TableProperties& file = table.properties();
    ++level.files;
    level.keys += FilterKeysOf(file);
    if (table.filter() != OpenTable::Filter::kPooled) {
      level.bits_per_key += static_cast<double>(file.filter_size);
      level.right_bits_per_key += static_cast<double>(file.filter_size);
    }
    const FilterPool& pool = table.family().pool();
    const SurveyedPool& surveyed = pools_.at(&pool);
    table.ForEachFilter([&](const FileFilter& filter) {
      const FilterPool::Figures figures =
          pool.FiguresOf(filter, surveyed.survey.base);
      level.bits_per_key += figures.bytes;
      level.right_bits_per_key += figures.right_bits_per_key * figures.keys / 8;
      level.misses += surveyed.weight * figures.misses;
      level.wasted_reads += surveyed.weight * figures.wasted_reads;
    });
  }

  void CountClosedFiles() {
    if (database_ == nullptr || !database_->reopens_tables()) return;
    for (const auto& [number, file] : unseen_files_) {
      if (own_families_.count(file->column_family_name) > 0 &&
          database_->MayHaveOurFilter(number)) {
        ++report_.bloomline_files;
      }
    }
  }

  const BudgetState& budget_;
  Families families_;
  std::map<const FilterPool*, SurveyedPool> pools_;

  // Of the database that the report is for, if any.
  std::shared_ptr<OpenDatabase> database_;
  std::string database_name_;
  std::vector<rocksdb::LiveFileMetaData> live_files_;
  std::map<uint64_t, const rocksdb::LiveFileMetaData*> unseen_files_;
  std::set<std::string> own_families_;

  BudgetReport report_;
  std::map<std::tuple<std::string, std::string, int>, BudgetLevel> levels_;
  std::multimap<std::pair<double, int>, BudgetFile> worst_;
  std::set<std::string> warnings_;
};

}  // namespace

BudgetReport ReportOn(const FilterBudget& budget, rocksdb::DB* db) {
  return ReportMaker(*budget.state, db).Make();
}

BudgetMemory MemoryOf(const FilterBudget& budget) {
  BudgetMemory memory;
  const Families families = budget.state->Families();
  for (const FilterPool* pool : PoolsOf(*budget.state, families)) {
    const FilterPool::Totals totals = pool->totals();
    memory.used += totals.used;
    memory.limit += totals.limit;
  }
  return memory;
}

}  // namespace internal

rocksdb::Status GetBudgetReport(FilterBudget& budget, rocksdb::DB& db,
                                BudgetReport* report) {
  const rocksdb::Options options = db.GetOptions();
  if (!internal::SettingsIn(options) &&
      !internal::BudgetListener::IsIn(options) &&
      internal::OpenDatabase::Find(db) == nullptr) {
    return rocksdb::Status::InvalidArgument(
        "the database was not opened with this budget",
        "pass its options to UseFilter() or UseBudget() first");
  }
  *report = internal::ReportOn(budget, &db);
  return rocksdb::Status::OK();
}

rocksdb::Status GetBudgetReport(rocksdb::DB& db, BudgetReport* report) {
  const auto settings = internal::SettingsIn(db.GetOptions());
  if (!settings) {
    return rocksdb::Status::InvalidArgument(
        "the default column family has no budget",
        "pass its options to UseFilter() or UseBudget() first");
  }
  *report = internal::ReportOn({"", settings->budget}, &db);
  return rocksdb::Status::OK();
}

}  // namespace bloomline
