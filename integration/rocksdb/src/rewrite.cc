#include <rocksdb/metadata.h>

#include <algorithm>
#include <map>
#include <utility>

#include "bloomline/rocksdb_budget.h"
#include "filter_budget.h"
#include "misfits.h"
#include "policy.h"
#include "use_budget.h"

namespace bloomline {
namespace {

// While the filters are over the budget by at most this share, Steering takes
// less than one bit per key from new files.
constexpr double kHarmlessExcess = 0.015;

struct Rewrite {
  double GainPerByte() const {
    return misfit->gain / static_cast<double>(bytes);
  }

  rocksdb::ColumnFamilyHandle* family;
  std::string name;
  int level;
  int path_id;
  uint64_t bytes;
  const internal::Misfit* misfit;
};

// The index of the folder that holds `file`, in cf_paths or else db_paths.
int PathIdOf(const rocksdb::SstFileMetaData& file,
             const rocksdb::Options& options) {
  const auto& paths =
      options.cf_paths.empty() ? options.db_paths : options.cf_paths;
  for (size_t id = 0; id < paths.size(); ++id) {
    if (paths[id].path == file.directory) return static_cast<int>(id);
  }
  return 0;
}

rocksdb::Status AddRewrites(const FilterBudget& budget, rocksdb::DB& db,
                            rocksdb::ColumnFamilyHandle* family,
                            const std::vector<internal::Misfit>& misfits,
                            std::vector<Rewrite>* rewrites) {
  const rocksdb::Options options = db.GetOptions(family);
  if (internal::BudgetOf(options) != &budget) {
    return rocksdb::Status::InvalidArgument(
        "column family '" + family->GetName() + "' is not under this budget");
  }
  std::map<uint64_t, const internal::Misfit*> by_number;
  for (const internal::Misfit& misfit : misfits) {
    // Under this option, the last run would again get no filter.
    if (options.optimize_filters_for_hits && misfit.file->is_in_last_run)
      continue;
    if (misfit.family->database == db.GetName() &&
        misfit.family->name == family->GetName()) {
      by_number[misfit.file->number] = &misfit;
    }
  }

  rocksdb::ColumnFamilyMetaData tree;
  db.GetColumnFamilyMetaData(family, &tree);
  for (const rocksdb::LevelMetaData& level : tree.levels) {
    for (const rocksdb::SstFileMetaData& file : level.files) {
      const auto found = by_number.find(file.file_number);
      if (found == by_number.end()) continue;
      rewrites->push_back({family, file.name, level.level,
                           PathIdOf(file, options), file.size, found->second});
    }
  }
  return rocksdb::Status::OK();
}

// Orders the rewrites by gain per byte, up to `bytes_left`. Rewrites that
// shrink filters are interleaved with those that grow them, so that memory is
// freed before it is needed.
std::vector<Rewrite> Schedule(std::vector<Rewrite> rewrites,
                              const std::vector<internal::Misfit>& all_misfits,
                              const internal::Prices& prices,
                              uint64_t bytes_left) {
  // The best come last, to be taken from the back.
  std::sort(rewrites.begin(), rewrites.end(),
            [](const Rewrite& a, const Rewrite& b) {
              return a.GainPerByte() < b.GainPerByte();
            });
  std::vector<Rewrite> growing;
  std::vector<Rewrite> others;
  for (Rewrite& rewrite : rewrites) {
    (rewrite.misfit->added_bits > 0 ? growing : others)
        .push_back(std::move(rewrite));
  }
  // Also count the memory that other databases' files need, because the caller
  // may rewrite those next.
  double wanted_bits = 0;
  for (const internal::Misfit& misfit : all_misfits)
    wanted_bits += std::max(misfit.added_bits, 0.0);

  const double allowed_bits = kHarmlessExcess * prices.budget_bits();
  double excess_bits = prices.excess_bits();
  std::vector<Rewrite> schedule;
  while (true) {
    while (!growing.empty() && growing.back().bytes > bytes_left)
      growing.pop_back();
    const uint64_t spare_bytes =
        bytes_left - (growing.empty() ? 0 : growing.back().bytes);
    const bool needs_memory = excess_bits + wanted_bits > allowed_bits;
    while (!others.empty() &&
           (others.back().bytes > spare_bytes ||
            !(others.back().misfit->is_far || needs_memory))) {
      others.pop_back();
    }

    // Grow a filter if the added memory fits. With nothing left to shrink, it
    // is enough that the present excess is harmless: Steering limits the
    // growth.
    const bool grows =
        !growing.empty() &&
        excess_bits +
                (others.empty() ? 0 : growing.back().misfit->added_bits) <=
            allowed_bits;
    std::vector<Rewrite>& source = grows ? growing : others;
    if (source.empty()) return schedule;
    const Rewrite& next = schedule.emplace_back(std::move(source.back()));
    source.pop_back();
    bytes_left -= next.bytes;
    excess_bits += next.misfit->added_bits;
    wanted_bits -= std::max(next.misfit->added_bits, 0.0);
  }
}

rocksdb::Status Compact(rocksdb::DB& db, const Rewrite& rewrite) {
  rocksdb::CompactionOptions options;
  // Despite its name, this value selects the column family's own compression.
  options.compression = rocksdb::kDisableCompressionOption;
  return db.CompactFiles(options, rewrite.family, {rewrite.name}, rewrite.level,
                         rewrite.path_id);
}

bool IsStillInPlace(rocksdb::DB& db, const Rewrite& rewrite) {
  rocksdb::ColumnFamilyMetaData tree;
  db.GetColumnFamilyMetaData(rewrite.family, &tree);
  const auto& files = tree.levels[rewrite.level].files;
  return std::any_of(files.begin(), files.end(), [&](const auto& file) {
    return file.name == rewrite.name;
  });
}

// RocksDB's own compactions go on. CompactFiles() aborts if one is working on
// the file, and calls the argument invalid if one has moved or replaced it.
bool LostToACompaction(const rocksdb::Status& status, rocksdb::DB& db,
                       const Rewrite& rewrite) {
  return status.IsAborted() ||
         (status.IsInvalidArgument() && !IsStillInPlace(db, rewrite));
}

}  // namespace

rocksdb::Status RewriteWorstFiles(
    FilterBudget& budget, rocksdb::DB& db,
    const std::vector<rocksdb::ColumnFamilyHandle*>& families,
    uint64_t max_bytes, uint64_t* rewritten_bytes) {
  uint64_t unreported = 0;
  uint64_t& bytes = rewritten_bytes != nullptr ? *rewritten_bytes : unreported;
  bytes = 0;
  rocksdb::Status status = internal::RefreshBudget(budget, db);
  if (!status.ok()) return status;

  const FilterBudget::Snapshot snapshot = budget.TakeSnapshot();
  const std::vector<internal::Misfit> misfits = internal::FindMisfits(snapshot);
  std::vector<Rewrite> rewrites;
  for (rocksdb::ColumnFamilyHandle* family :
       families.empty() ? std::vector{db.DefaultColumnFamily()} : families) {
    if (family == nullptr) family = db.DefaultColumnFamily();
    status = AddRewrites(budget, db, family, misfits, &rewrites);
    if (!status.ok()) return status;
  }

  const FilterBudget::SavingUp saving_up(budget);
  for (const Rewrite& rewrite :
       Schedule(std::move(rewrites), misfits, snapshot.prices, max_bytes)) {
    status = Compact(db, rewrite);
    if (LostToACompaction(status, db, rewrite)) continue;
    if (status.IsInvalidArgument()) {
      // From this function, that code means a family outside the budget.
      return rocksdb::Status::NotSupported("cannot rewrite " + rewrite.name,
                                           status.ToString());
    }
    if (!status.ok()) return status;
    bytes += rewrite.bytes;
    // RocksDB tells no listener about CompactFiles().
    budget.NoteChanges(db, 1);
  }
  return rocksdb::Status::OK();
}

}  // namespace bloomline
