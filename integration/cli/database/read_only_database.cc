#include "database/read_only_database.h"

#include <rocksdb/convenience.h>
#include <rocksdb/utilities/object_registry.h>
#include <rocksdb/utilities/options_util.h>
#include <unistd.h>

#include <cstdio>
#include <fstream>

namespace bloomline::cli {
namespace {

using Families = std::vector<rocksdb::ColumnFamilyDescriptor>;

// Stands in for an application's own comparator, without whose name RocksDB
// will not open the database. A report compares no keys.
class NamedComparator : public rocksdb::Comparator {
 public:
  explicit NamedComparator(std::string name) : name_(std::move(name)) {}

  const char* Name() const override { return name_.c_str(); }
  int Compare(const rocksdb::Slice& a, const rocksdb::Slice& b) const override {
    return a.compare(b);
  }
  void FindShortestSeparator(std::string* /*start*/,
                             const rocksdb::Slice& /*limit*/) const override {}
  void FindShortSuccessor(std::string* /*key*/) const override {}

 private:
  const std::string name_;
};

// The options may have been loaded without the budget's table factory, or
// without a check of the comparator, although the database had both.
void RestorePolicy(const rocksdb::BlockBasedTableOptions& table,
                   rocksdb::DBOptions* database,
                   rocksdb::ColumnFamilyOptions* family) {
  if (table.filter_policy == nullptr) return;
  const bool optimizes_for_hits = family->optimize_filters_for_hits;
  // A stock policy is refused, and stays.
  (void)UseFilter(table.filter_policy->Name(), database, family);
  family->optimize_filters_for_hits = optimizes_for_hits;
}

// The release that last wrote the OPTIONS file, if it is newer than ours.
std::string NewerRelease(const std::string& path) {
  std::string name;
  if (!rocksdb::GetLatestOptionsFileName(path, rocksdb::Env::Default(), &name)
           .ok()) {
    return "";
  }
  std::ifstream file(path + "/" + name);
  for (std::string line; std::getline(file, line);) {
    std::pair<int, int> release;
    if (std::sscanf(line.c_str(), " rocksdb_version=%4d.%4d", &release.first,
                    &release.second) == 2 &&
        release > std::pair(ROCKSDB_MAJOR, ROCKSDB_MINOR)) {
      return std::to_string(release.first) + "." +
             std::to_string(release.second);
    }
  }
  return "";
}

}  // namespace

ReadOnlyDatabase::~ReadOnlyDatabase() {
  for (rocksdb::ColumnFamilyHandle* family : families_) delete family;
}

bool ReadOnlyDatabase::Open() {
  if (access((path_ + "/CURRENT").c_str(), F_OK) != 0 && errno == ENOENT) {
    return Fail(path_ + ": not a RocksDB folder: it has no CURRENT file");
  }
  rocksdb::DBOptions options;
  Families families;
  if (!cli::Check(RegisterFilterPolicies(), path_) ||
      !Check(LoadOptions(&options, &families))) {
    return false;
  }

  // Replaying the log may need a merge operator that we do not have, and keys
  // that are only in the log have no filter to report.
  options.paranoid_checks = false;
  options.wal_recovery_mode =
      rocksdb::WALRecoveryMode::kSkipAnyCorruptedRecords;
  options.max_open_files = 64;
  for (rocksdb::ColumnFamilyDescriptor& family : families) {
    family.options.force_consistency_checks = false;  // Of the key order.
    // An OPTIONS file omits the block cache, so a warning about the cache would
    // be about our own.
    auto* const table = family.options.table_factory
                            ->GetOptions<rocksdb::BlockBasedTableOptions>();
    if (table == nullptr) continue;
    table->cache_index_and_filter_blocks = false;
    RestorePolicy(*table, &options, &family.options);
  }
  const auto open = [&](auto* db) {
    return rocksdb::DB::OpenForReadOnly(options, path_, families, &families_,
                                        db);
  };
  return Check(OpenDatabase(open, &db_));
}

bool ReadOnlyDatabase::Check(const rocksdb::Status& status) const {
  if (status.ok() || status.IsIOError()) return cli::Check(status, path_);
  const std::string newer = NewerRelease(path_);
  if (newer.empty()) return cli::Check(status, path_);
  return Fail(path_ + ": written by RocksDB " + newer +
              ", and this bloomline was built for " +
              rocksdb::GetRocksVersionAsString(/*with_patch=*/false) +
              ", which cannot read it. Build bloomline against " + newer +
              " or later. RocksDB said: " +
              (status.getState() ? status.getState() : ""));
}

rocksdb::Status ReadOnlyDatabase::LoadOptions(rocksdb::DBOptions* options,
                                              Families* families) {
  rocksdb::ConfigOptions config;
  config.ignore_unknown_options = true;
  config.registry->AddLibrary("bloomline")
      ->AddFactory<const rocksdb::Comparator>(
          rocksdb::ObjectLibrary::PatternEntry("", false).AddSeparator(""),
          [this](const std::string& name, auto* /*guard*/, auto* /*error*/) {
            comparators_.push_back(std::make_shared<NamedComparator>(name));
            return comparators_.back().get();
          });
  rocksdb::Status status =
      rocksdb::LoadLatestOptions(config, path_, options, families);
  if (!status.IsNotFound()) return status;

  std::vector<std::string> names;  // There is no OPTIONS file.
  status = rocksdb::DB::ListColumnFamilies(*options, path_, &names);
  for (const std::string& name : names) {
    families->emplace_back(name, rocksdb::ColumnFamilyOptions());
  }
  return status;
}

}  // namespace bloomline::cli
