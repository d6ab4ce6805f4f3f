#include <rocksdb/comparator.h>
#include <rocksdb/convenience.h>
#include <rocksdb/utilities/object_registry.h>
#include <rocksdb/utilities/options_util.h>
#include <unistd.h>

#include "bloomline/rocksdb_report.h"
#include "database.h"
#include "rocksdb_support.h"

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

class ReadOnlyDatabase {
 public:
  ~ReadOnlyDatabase() {
    for (rocksdb::ColumnFamilyHandle* family : families_) delete family;
  }

  rocksdb::Status Open(const std::string& path) {
    rocksdb::DBOptions options;
    Families families;
    rocksdb::Status status = RegisterFilterPolicies();
    if (status.ok()) status = LoadOptions(path, &options, &families);
    if (!status.ok()) return status;

    // Replaying the log may need a merge operator that we do not have, and
    // keys that are only in the log have no filter to report.
    options.paranoid_checks = false;
    options.wal_recovery_mode =
        rocksdb::WALRecoveryMode::kSkipAnyCorruptedRecords;
    options.max_open_files = 64;
    for (rocksdb::ColumnFamilyDescriptor& family : families) {
      family.options.force_consistency_checks = false;  // Of the key order.
    }
    const auto open = [&](auto* db) {
      return rocksdb::DB::OpenForReadOnly(options, path, families, &families_,
                                          db);
    };
    return OpenDatabase(open, &db_);
  }

  rocksdb::DB& db() const { return *db_; }
  const auto& families() const { return families_; }

 private:
  rocksdb::Status LoadOptions(const std::string& path,
                              rocksdb::DBOptions* options, Families* families) {
    rocksdb::ConfigOptions config;
    config.ignore_unknown_options = true;
    config.registry->AddLibrary("bloomline")
        ->AddFactory<const rocksdb::Comparator>(
            rocksdb::ObjectLibrary::PatternEntry("", false).AddSeparator(""),
            [this](const std::string& name, auto* /*guard*/, auto* /*error*/) {
              comparators_.push_back(std::make_unique<NamedComparator>(name));
              return comparators_.back().get();
            });
    rocksdb::Status status =
        rocksdb::LoadLatestOptions(config, path, options, families);
    if (!status.IsNotFound()) return status;

    std::vector<std::string> names;  // There is no OPTIONS file.
    status = rocksdb::DB::ListColumnFamilies(*options, path, &names);
    for (const std::string& name : names) {
      families->emplace_back(name, rocksdb::ColumnFamilyOptions());
    }
    return status;
  }

  std::vector<std::unique_ptr<NamedComparator>> comparators_;
  std::unique_ptr<rocksdb::DB> db_;
  std::vector<rocksdb::ColumnFamilyHandle*> families_;
};

void AddGroup(const std::string& family, const FileGroup& group,
              Report* report) {
  report->table.push_back({
      Field::Text("column_family", family),
      Field::Count("level", group.level),
      Field::Text("policy", group.policy.empty() ? "none" : group.policy),
      Field::Count("files", group.files),
      Field::Count("files_without_filter", group.files_without_filter),
      Field::Count("keys", group.keys),
      Field::Bytes("bytes", group.bytes),
      Field::BitsPerKey(group.bytes, group.keys),
      Field::Rate("expected_rate", group.expected_rate),
  });
  if (group.files_without_filter > 0) {
    report->warnings.push_back("level " + std::to_string(group.level) + " of " +
                               family + " has files without a filter (" +
                               std::to_string(group.files_without_filter) +
                               "): lookups in their range waste block reads");
  }
}

}  // namespace

bool DescribeDatabase(const std::string& path, Report* report) {
  if (access((path + "/CURRENT").c_str(), F_OK) != 0 && errno == ENOENT) {
    return Fail(path + ": not a RocksDB folder: it has no CURRENT file");
  }
  ReadOnlyDatabase database;
  if (!Check(database.Open(path), path)) return false;

  report->table_name = "groups";
  uint64_t files = 0;
  uint64_t bytes = 0;
  for (rocksdb::ColumnFamilyHandle* family : database.families()) {
    FilterReport filters;
    if (!Check(GetFilterReport(database.db(), family, &filters), path)) {
      return false;
    }
    for (const FileGroup& group : filters.groups) {
      AddGroup(family->GetName(), group, report);
      files += group.files;
      bytes += group.bytes;
    }
  }
  report->fields = {Field::Text("database", path), Field::Count("files", files),
                    Field::Bytes("bytes", bytes)};
  return true;
}

}  // namespace bloomline::cli
