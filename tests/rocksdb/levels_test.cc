// Sizing by level, and the counters that show it.

#include "support.h"

namespace bloomline {
namespace {

constexpr int kFileKeys = 8000;
constexpr double kRateAt10Bits = 0.0096;

FileGroup GroupAt(Database& db, int level) {
  for (const FileGroup& group : db.Report().groups) {
    if (group.level == level) return group;
  }
  return {};
}

// Which of auto:10's two sizings the files at `level` have.
std::string SizingAt(Database& db, int level) {
  const FileGroup group = GroupAt(db, level);
  const double rate = group.expected_rate.value_or(1);
  // Bloom's 10 bits, give or take one line and the footer for each file.
  if (group.bytes <= group.keys * 10 / 8 + 100 * group.files &&
      rate < kRateAt10Bits / 4) {
    return "upper";
  }
  if (group.bits_per_key() < 7.6 && rate < kRateAt10Bits * 1.03) return "last";
  return std::to_string(group.bits_per_key()) + " bits, rate " +
         std::to_string(rate);
}

TEST_CASE("auto under leveled compaction") {
  Database db;
  db.Open("bloomline.auto:10");
  db.AddFile(0, kFileKeys);
  CHECK(SizingAt(db, 0) == "upper");
  db.Compact(0, 3);
  // Not the last level, but nothing is below.
  CHECK(SizingAt(db, 3) == "last");
  db.AddFile(0, kFileKeys);
  db.Compact(0, 1);
  CHECK(SizingAt(db, 1) == "upper");
  db.Compact(3, 6);
  CHECK(SizingAt(db, 6) == "last");
  CHECK(db.CheckReads(kFileKeys) < kRateAt10Bits);
}

TEST_CASE("auto under universal compaction") {
  Database db;
  db.options.compaction_style = rocksdb::kCompactionStyleUniversal;
  db.options.num_levels = GENERATE(1, 4);
  db.Open("bloomline.auto:10");
  db.AddFile(0, kFileKeys);
  db.AddFile(0, kFileKeys);
  CHECK(SizingAt(db, 0) == "upper");
  REQUIRE_OK(db->CompactRange({}, nullptr, nullptr));
  CHECK(SizingAt(db, db.options.num_levels - 1) == "last");
  if (db.options.num_levels > 1) {
    db.AddFile(0, kFileKeys);
    db.Compact(0, 2);
    CHECK(SizingAt(db, 2) == "upper");
  }
  CHECK(db.CheckReads(kFileKeys) < 0.02);
}

TEST_CASE("auto under FIFO compaction") {
  Database db;
  db.options.compaction_style = rocksdb::kCompactionStyleFIFO;
  db.Open("bloomline.auto:10");
  db.AddFile(0, kFileKeys, 2);
  db.AddFile(1, kFileKeys, 2);
  CHECK(SizingAt(db, 0) == "last");
  CHECK(db.CheckReads(kFileKeys) < 0.02);
}

TEST_CASE("Clauses set each level's filter, and last wins") {
  Database db;
  db.Open(
      "bloomline.compact:5%,last:none,L0:bloom:12,L1-2:compact:0.1%,L3:none,"
      "L5:bloom:20");
  for (int level = 5; level >= 0; --level) {
    db.AddFile(0, kFileKeys);
    if (level > 0) db.Compact(0, level);
  }
  const std::vector<FileGroup> groups = db.Report().groups;
  REQUIRE(groups.size() == 6);
  CHECK_THAT(groups[0].bits_per_key(), WithinRel(12, 0.02));
  CHECK_THAT(groups[1].expected_rate.value_or(1), WithinRel(0.001, 0.05));
  CHECK_THAT(groups[2].expected_rate.value_or(1), WithinRel(0.001, 0.05));
  CHECK_THAT(groups[4].expected_rate.value_or(1), WithinRel(0.05, 0.05));
  for (int level : {3, 5}) {
    CHECK(groups[level].files_without_filter == 1);
    CHECK(groups[level].bytes == 0);
    CHECK_FALSE(groups[level].expected_rate.has_value());
  }
  CHECK(db.CheckReads(1000) < 0.05);
}

TEST_CASE("The counters agree with the files") {
  Database db;
  db.Open("bloomline.auto:10");
  db.AddFile(0, kFileKeys);
  db.Compact(0, 2);
  db.AddFile(0, kFileKeys / 2);

  std::vector<BuildCounters> counters;
  REQUIRE_OK(GetBuildCounters(*db.table.filter_policy, &counters));
  REQUIRE(counters.size() == 2);
  CHECK(counters[0].level == 0);
  CHECK(counters[0].filters == 2);
  CHECK(counters[0].keys == kFileKeys * 3 / 2);
  CHECK(counters[0].expected_rate < kRateAt10Bits / 4);
  const FileGroup last = GroupAt(db, 2);
  CHECK(counters[1].level == 2);
  CHECK(counters[1].keys == last.keys);
  CHECK(counters[1].bytes == last.bytes);
  CHECK(counters[1].failures == 0);
  CHECK_THAT(counters[1].expected_rate,
             WithinRel(last.expected_rate.value_or(1), 0.05));

  CHECK(GetBuildCounters(*PolicyFor("bloomfilter:10"), &counters)
            .IsInvalidArgument());
}

}  // namespace
}  // namespace bloomline
