#include "bloomline/rocksdb_report.h"
#include "database/database.h"
#include "database/read_only_database.h"

namespace bloomline::cli {
namespace {

void AddGroup(const std::string& family, const FileGroup& group,
              Report* report) {
  report->table.push_back({
      Field::Text("column_family", family),
      Field::Count("level", group.level),
      Field::Text("policy", group.policy.empty() ? "none" : group.policy),
      Field::Count("files", group.files),
      Field::Count("files_without_filter", group.files_without_filter),
      Field::Count("on_purpose", group.files_unfiltered_on_purpose),
      Field::Count("keys", group.keys),
      Field::Bytes("bytes", group.bytes),
      Field::BitsPerKey(group.bytes, group.keys),
      Field::Rate("expected_rate", group.expected_rate),
      Field::Count("scan_filter_files", group.scan_filter_files),
      Field::Bytes("scan_filter_bytes", group.scan_filter_bytes),
  });
}

}  // namespace

bool DescribeDatabase(const std::string& path, Report* report) {
  ReadOnlyDatabase database(path);
  if (!database.Open()) return false;

  report->table_name = "groups";
  uint64_t files = 0;
  uint64_t unread_files = 0;
  uint64_t bytes = 0;
  uint64_t scan_filter_bytes = 0;
  for (rocksdb::ColumnFamilyHandle* family : database.families()) {
    FilterReport filters;
    if (!database.Check(GetFilterReport(database.db(), family, &filters))) {
      return false;
    }
    for (const FileGroup& group : filters.groups) {
      AddGroup(family->GetName(), group, report);
      files += group.files;
      bytes += group.bytes;
      scan_filter_bytes += group.scan_filter_bytes;
    }
    unread_files += filters.unread_files;
    report->warnings.insert(report->warnings.end(), filters.warnings.begin(),
                            filters.warnings.end());
  }
  report->fields = {Field::Text("database", path),
                    Field::Count("files", files + unread_files),
                    Field::Count("unread_files", unread_files),
                    Field::Bytes("bytes", bytes),
                    Field::Bytes("scan_filter_bytes", scan_filter_bytes)};
  return true;
}

}  // namespace bloomline::cli
