#include <filesystem>
#include <fstream>
#include <new>

#include "support.h"

namespace bloomline {
namespace {

constexpr int kReportedKeys = 8000;

TEST_CASE("The report shows each policy that wrote a file") {
  Database db;
  if (GENERATE(false, true)) db.PartitionFilters(1024);
  db.options.db_paths = {{db.path() + "/tables/", 1 << 30}};
  for (const char* spec : {"", "bloomfilter:10", "bloomline.compact:2%"}) {
    db.Open(spec);
    db.AddFile(0, kReportedKeys);
  }
  REQUIRE_OK(db->DeleteRange({}, db->DefaultColumnFamily(), "x", "y"));
  REQUIRE_OK(db->Flush({}));
  db.read_only = true;
  db.Open("ribbonfilter:10");

  const FilterReport report = db.Report();
  CHECK_FALSE(report.observed_rate.has_value());
  REQUIRE(report.groups.size() == 3);
  CHECK(report.groups[0].policy.empty());
  CHECK(report.groups[0].files_without_filter == 1);
  CHECK(report.groups[1].policy == "bloomfilter");
  CHECK(report.groups[1].keys == kReportedKeys);
  CHECK_FALSE(report.groups[1].expected_rate.has_value());
  CHECK(report.groups[2].policy == "bloomline.compact:2%");
  CHECK(report.groups[2].files == 2);
  CHECK(report.groups[2].files_without_filter == 0);
  CHECK_THAT(report.groups[2].expected_rate.value_or(1), WithinRel(0.02, 0.1));
}

TEST_CASE("The observed rate is near the expected one") {
  Database db;
  db.Open("bloomline.compact:10%");
  db.AddFile(0, kReportedKeys);
  db.CheckReads(kReportedKeys);
  std::string value;
  for (int i = 0; i < kReportedKeys; ++i) db->Get({}, PresentKey(i), &value);
  CHECK_THAT(db.Report().observed_rate.value_or(1), WithinRel(0.1, 0.15));
}

TEST_CASE("The report rates a filter that could not be built at 1") {
  static const rocksdb::Status registered = RegisterKeyTransform(
      "test.broken",
      [](std::string_view, std::string*) { throw std::bad_alloc(); });
  REQUIRE_OK(registered);
  Database db;
  if (GENERATE(false, true)) db.PartitionFilters(256);
  db.Open("bloomline.auto:10,transform:test.broken");
  db.AddFile(0, 1000);
  CHECK(db.CheckReads(1000) == 1);
  CHECK(db.Report().groups.at(0).expected_rate.value_or(0) == 1);
  CHECK(db.Report().groups.at(0).files_without_filter == 1);
}

TEST_CASE("The report counts a filter that lacks a partition as none") {
  static const rocksdb::Status registered = RegisterKeyTransform(
      "test.broken-once", [](std::string_view key, std::string* normal) {
        if (key == PresentKey(500)) throw std::bad_alloc();
        *normal = key;
      });
  REQUIRE_OK(registered);
  Database db;
  db.PartitionFilters(256);
  db.Open("bloomline.bloom:10,transform:test.broken-once");
  db.AddFile(0, 2000);
  std::vector<BuildCounters> counters;
  REQUIRE_OK(GetBuildCounters(*db.table.filter_policy, &counters));
  CHECK(counters.at(0).failures == 1);
  CHECK(counters.at(0).filters > 1);
  CHECK(db.CheckReads(2000) < 0.5);
  const FileGroup group = db.Report().groups.at(0);
  CHECK(group.files_without_filter == 1);
  CHECK(group.expected_rate.value_or(0) > 0.05);
  CHECK(group.expected_rate.value_or(1) < 0.5);
}

TEST_CASE("The report counts a filter under another transform as none") {
  Database db;
  db.Open(GENERATE("bloomline.bloom:10", "bloomfilter:10"));
  db.AddFile(0, 1000);
  db.Open("bloomline.bloom:10,transform:ascii-lowercase");
  CHECK(db.CheckReads(1000) == 1);
  CHECK(db.Report().groups.at(0).files_without_filter == 1);
}

TEST_CASE("The report counts a filter that fails its checksum as none") {
  Database db;
  db.Open("bloomline.bloom:10");
  db.AddFile(0, 1000);
  rocksdb::TablePropertiesCollection files;
  REQUIRE_OK(db->GetPropertiesOfAllTables(&files));
  const auto& [path, table] = *files.begin();
  // The filter follows the data blocks.
  std::fstream(path).seekp(static_cast<std::streamoff>(table->data_size + 100))
      << "damage";
  CHECK(db.Report().groups.at(0).files_without_filter == 1);
}

TEST_CASE("The report counts a live file that is gone as unread") {
  Database db;
  db.Open("bloomline.bloom:10");
  db.AddFile(0, 100);
  db.AddFile(0, 100);
  CHECK(db.Report().warnings.empty());
  // As a secondary sees it, once its primary has compacted the file away.
  std::vector<rocksdb::LiveFileMetaData> files;
  db->GetLiveFilesMetaData(&files);
  std::filesystem::remove(db.path() + files.at(0).name);

  const FilterReport report = db.Report();
  CHECK(report.unread_files == 1);
  CHECK(report.groups.at(0).files == 1);
  CHECK_THAT(report.warnings.at(0), HasSubstring("before they could be read"));
}

TEST_CASE("The report tells a filter left out on purpose from a missing one") {
  Database db;
  db.options.optimize_filters_for_hits = GENERATE(false, true);
  db.Open(db.options.optimize_filters_for_hits
              ? GENERATE("bloomline.auto:10", "bloomfilter:10")
              : "bloomline.auto:10,last:none");
  db.AddFile(0, 100);
  db.AddFile(0, 100);
  db.Compact(0, 6);
  FilterReport report = db.Report();
  CHECK(report.groups.at(0).files_without_filter == 1);
  CHECK(report.groups.at(0).files_unfiltered_on_purpose == 1);
  CHECK(report.warnings.empty());

  db.Open("");
  db.AddFile(0, 100);
  report = db.Report();
  CHECK(report.groups.at(0).files_without_filter == 1);
  CHECK(report.groups.at(0).files_unfiltered_on_purpose == 0);
  CHECK_THAT(report.warnings.at(0), HasSubstring("level 0 of default has"));
}

TEST_CASE("The report fails on a file that cannot be read") {
  Database db;
  db.Open("bloomline.bloom:10");
  db.AddFile(0, 100);
  std::vector<rocksdb::LiveFileMetaData> files;
  db->GetLiveFilesMetaData(&files);
  std::filesystem::resize_file(db.path() + files.at(0).name, 100);
  FilterReport report;
  CHECK(GetFilterReport(*db, nullptr, &report).IsCorruption());
}

}  // namespace
}  // namespace bloomline
