#include <rocksdb/comparator.h>
#include <rocksdb/metadata.h>

#include <algorithm>
#include <utility>

#include "bloomline/rocksdb_budget.h"
#include "budget/budget_report.h"
#include "budget/table_factory.h"

namespace bloomline {
namespace {

using LevelFiles = std::vector<rocksdb::SstFileMetaData>;

// One call of CompactFiles().
struct Rewrite {
  rocksdb::ColumnFamilyHandle* family = nullptr;
  int level = 0;
  int path_id = 0;
  std::vector<std::string> files;
  rocksdb::CompactionOptions options;
  uint64_t bytes = 0;
  std::pair<double, int> rank = {1, 0};  // Worse than any file's.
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

// Below level 0, CompactFiles() also takes the neighbours that share a boundary
// key with a file, as all the files under one range deletion do.
LevelFiles::const_iterator EndOfGroup(const rocksdb::LevelMetaData& level,
                                      LevelFiles::const_iterator file,
                                      const rocksdb::Comparator& comparator) {
  while (++file != level.files.end() && level.level > 0 &&
         comparator.CompareWithoutTimestamp(std::prev(file)->largestkey,
                                            file->smallestkey) >= 0) {
  }
  return file;
}

// False if the new files cannot be given `temperature`.
bool KeepTemperature(rocksdb::Temperature temperature,
                     [[maybe_unused]] const rocksdb::Options& options,
                     Rewrite* rewrite) {
#if BLOOMLINE_ROCKSDB_SINCE(10, 8)
  rewrite->options.output_temperature_override = temperature;
  return true;
#else
  return temperature == rocksdb::Temperature::kUnknown ||
         (rewrite->level == options.num_levels - 1 &&
                  options.last_level_temperature !=
                      rocksdb::Temperature::kUnknown
              ? temperature == options.last_level_temperature
#if BLOOMLINE_ROCKSDB_SINCE(9, 1)
              : temperature == options.default_write_temperature);
#else
              : false);
#endif
#endif
}

rocksdb::Status AddRewrites(const FilterBudget& budget, rocksdb::DB& db,
                            rocksdb::ColumnFamilyHandle* handle,
                            std::vector<Rewrite>* rewrites) {
  const rocksdb::Options options = db.GetOptions(handle);
  const auto family = internal::SettingsIn(options);
  if (!family || family->budget != budget.state) {
    return rocksdb::Status::InvalidArgument(
        "column family '" + handle->GetName() + "' is not under this budget");
  }
  rocksdb::ColumnFamilyMetaData tree;
  db.GetColumnFamilyMetaData(handle, &tree);
  rocksdb::TablePropertiesCollection tables;
  rocksdb::Status status = db.GetPropertiesOfAllTables(handle, &tables);
  if (!status.ok()) return status;

  for (const rocksdb::LevelMetaData& level : tree.levels) {
    for (auto file = level.files.begin(); file != level.files.end();) {
      Rewrite rewrite;
      rewrite.family = handle;
      rewrite.level = level.level;
      rewrite.path_id = PathIdOf(*file, options);
      // Despite its name, this value selects the family's own compression.
      rewrite.options.compression = rocksdb::kDisableCompressionOption;
      const rocksdb::Temperature temperature = file->temperature;
      bool is_safe = KeepTemperature(temperature, options, &rewrite);
      uint64_t largest_file = 0;
      for (const auto end = EndOfGroup(level, file, *options.comparator);
           file != end; ++file) {
        rewrite.files.push_back(file->name);
        rewrite.bytes += file->size;
        largest_file = std::max(largest_file, file->size);
        is_safe = is_safe && file->temperature == temperature;
        const auto table =
            tables.find(file->directory + "/" + file->relative_filename);
        if (table != tables.end() &&
            family->stored.GainsFromRewrite(*table->second)) {
          rewrite.rank =
              std::min(rewrite.rank,
                       internal::RewriteRank(*file, level.level,
                                             table->second->filter_size > 0));
        }
      }
      if (rewrite.files.size() > 1) {
        rewrite.options.output_file_size_limit = largest_file;
      }
      if (is_safe && rewrite.rank.first <= 0) {
        rewrites->push_back(std::move(rewrite));
      }
    }
  }
  return status;
}

bool IsStillInPlace(rocksdb::DB& db, const Rewrite& rewrite) {
  rocksdb::ColumnFamilyMetaData tree;
  db.GetColumnFamilyMetaData(rewrite.family, &tree);
  const LevelFiles& files = tree.levels[rewrite.level].files;
  return std::all_of(
      rewrite.files.begin(), rewrite.files.end(), [&](const std::string& name) {
        return std::any_of(files.begin(), files.end(),
                           [&](const auto& file) { return file.name == name; });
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
  rocksdb::Status status;
  std::vector<Rewrite> rewrites;
  for (rocksdb::ColumnFamilyHandle* family :
       families.empty() ? std::vector{db.DefaultColumnFamily()} : families) {
    if (family == nullptr) family = db.DefaultColumnFamily();
    status = AddRewrites(budget, db, family, &rewrites);
    if (!status.ok()) return status;
  }
  std::stable_sort(
      rewrites.begin(), rewrites.end(),
      [](const Rewrite& a, const Rewrite& b) { return a.rank < b.rank; });

  for (const Rewrite& rewrite : rewrites) {
    if (rewrite.bytes > max_bytes - bytes) continue;
    status = db.CompactFiles(rewrite.options, rewrite.family, rewrite.files,
                             rewrite.level, rewrite.path_id);
    if (LostToACompaction(status, db, rewrite)) continue;
    if (status.IsInvalidArgument()) {
      // From this function, that code means a family outside the budget.
      return rocksdb::Status::NotSupported(
          "cannot rewrite " + rewrite.files.front(), status.ToString());
    }
    if (!status.ok()) return status;
    bytes += rewrite.bytes;
  }
  // CompactFiles() tells no listener.
  if (const auto open = internal::OpenDatabase::Find(db)) open->CheckIfLeft(db);
  return rocksdb::Status::OK();
}

}  // namespace bloomline
