#include <algorithm>
#include <map>
#include <utility>

#include "bloomline/rocksdb_budget.h"
#include "filter_budget.h"
#include "misfits.h"
#include "use_budget.h"

namespace bloomline {
namespace {

constexpr size_t kWorstFiles = 16;

void AddLevels(const FilterBudget::Family& family,
               const internal::Prices& prices, BudgetReport* report) {
  std::map<int, BudgetLevel> levels;
  for (const internal::TableFile& file : family.model->files()) {
    BudgetLevel& level = levels[file.level];
    const auto keys = static_cast<double>(file.keys);
    const double misses = prices.Misses(file.demand);
    ++level.files;
    level.keys += file.keys;
    level.bits_per_key += keys * file.bits_per_key();
    level.right_bits_per_key += keys * prices.RightBits(file);
    level.misses += misses;
    level.wasted_reads += misses * internal::RateOf(file);
    report->used_bytes += file.filter_bytes;
    if (file.origin != internal::Origin::kBudget) {
      report->earlier_bytes += file.filter_bytes;
    }
  }
  for (auto& [number, level] : levels) {
    const double keys = std::max(static_cast<double>(level.keys), 1.0);
    level.database = family.database;
    level.column_family = family.name;
    level.level = number;
    level.bits_per_key /= keys;
    level.right_bits_per_key /= keys;
    report->levels.push_back(std::move(level));
  }
}

void AddWorstFiles(const FilterBudget::Snapshot& snapshot,
                   BudgetReport* report) {
  std::vector<internal::Misfit> misfits = internal::FindMisfits(snapshot);
  misfits.erase(std::remove_if(misfits.begin(), misfits.end(),
                               [](const auto& it) { return !it.is_far; }),
                misfits.end());
  std::sort(misfits.begin(), misfits.end(),
            [](const auto& a, const auto& b) { return a.gain > b.gain; });
  misfits.resize(std::min(misfits.size(), kWorstFiles));
  for (const internal::Misfit& misfit : misfits) {
    report->worst_files.push_back(
        {misfit.family->database, misfit.family->name, misfit.file->level,
         misfit.file->number, misfit.file->bits_per_key(), misfit.right_bits});
  }
}

void AddWarnings(const FilterBudget::Snapshot& snapshot,
                 const internal::Allowance& allowance, BudgetReport* report) {
  const internal::Prices& prices = snapshot.prices;
  if (prices.keys() * allowance.least_bits() > prices.budget_bits()) {
    report->warnings.emplace_back(
        "the budget is too small to give every key the floor: raise it");
  } else if (prices.excess_bits() > 0.1 * prices.budget_bits()) {
    report->warnings.emplace_back(
        "the filters are over the budget, so new ones get the least: call "
        "RewriteWorstFiles()");
  }
  for (const FilterBudget::Family& family : snapshot.families) {
    if (family.model->files().empty()) continue;
    const std::string place = family.name + " of " + family.database;
    if (family.model->has_unread_files()) {
      report->warnings.push_back(
          place +
          " has files that could not be read, and whose filters are "
          "not counted: report again");
    }
    if (family.model->ignores_key_order()) {
      report->warnings.push_back(
          place +
          " is sized by level but not by key range: its comparator was "
          "set after UseBudget(), or is a custom one with a prefix "
          "extractor");
    }
  }
}

}  // namespace

BudgetReport internal::LatestReport(FilterBudget& budget) {
  const FilterBudget::Snapshot snapshot = budget.TakeSnapshot();

  BudgetReport result;
  result.budget_bytes =
      static_cast<uint64_t>(snapshot.prices.budget_bits() / 8);
  result.lookups =
      static_cast<uint64_t>(snapshot.samples) * internal::Sampler::kOneIn;
  for (const FilterBudget::Family& family : snapshot.families) {
    AddLevels(family, snapshot.prices, &result);
  }
  AddWorstFiles(snapshot, &result);
  AddWarnings(snapshot, budget.allowance(), &result);
  return result;
}

rocksdb::Status GetBudgetReport(FilterBudget& budget, rocksdb::DB& db,
                                BudgetReport* report) {
  rocksdb::Status status = internal::RefreshBudget(budget, db);
  if (status.ok()) *report = internal::LatestReport(budget);
  return status;
}

}  // namespace bloomline
