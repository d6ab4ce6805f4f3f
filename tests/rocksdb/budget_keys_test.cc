// A budget under every kind of key, order and lookup.

#include <rocksdb/slice_transform.h>

#include <cstring>
#include <filesystem>
#include <fstream>
#include <iterator>

#include "budget_support.h"

namespace bloomline {
namespace {

// Orders keys of 8 bytes as numbers in the CPU's byte order.
class NumberComparator : public rocksdb::Comparator {
 public:
  const char* Name() const override { return "test.Number"; }
  int Compare(const rocksdb::Slice& a, const rocksdb::Slice& b) const override {
    const uint64_t first = NumberOf(a);
    const uint64_t second = NumberOf(b);
    return (first > second) - (first < second);
  }
  void FindShortestSeparator(std::string* /*start*/,
                             const rocksdb::Slice& /*limit*/) const override {}
  void FindShortSuccessor(std::string* /*key*/) const override {}

  mutable std::atomic<bool> saw_part_of_a_key{false};

 private:
  uint64_t NumberOf(const rocksdb::Slice& key) const {
    uint64_t number = 0;
    if (key.size() != sizeof(number)) saw_part_of_a_key = true;
    std::memcpy(&number, key.data(), std::min(key.size(), sizeof(number)));
    return number;
  }
};

// Variant 0 is the present key.
using KeyMaker = std::string (*)(int i, int variant);

std::string NumberKey(int i, int variant) {
  const uint64_t number = uint64_t{1000} * i + variant;
  return {reinterpret_cast<const char*>(&number), sizeof(number)};
}
std::string TextKey(int i, int variant) {
  return PresentKey(i) + std::to_string(1000 + variant);
}
std::string LongKey(int i, int variant) {
  return std::string(600, 'k') + TextKey(i, variant);
}

void Fill(Database& db, KeyMaker key) {
  for (int first = 0; first < kAllKeys; first += kKeysPerFile) {
    rocksdb::WriteBatch batch;
    for (int i = first; i < first + kKeysPerFile; ++i) batch.Put(key(i, 0), "");
    REQUIRE_OK(db->Write({}, &batch));
    REQUIRE_OK(db->Flush({}));
    db.Compact(0, 6);
  }
}

// By MultiGet, in the second file that was written.
void MissInBatches(Database& db, KeyMaker key) {
  constexpr int kBatch = 40;
  int found = 0;
  for (int first = 0; first < 100'000; first += kBatch) {
    std::vector<std::string> keys;
    keys.reserve(kBatch);
    for (int i = first; i < first + kBatch; ++i) {
      keys.push_back(key(kKeysPerFile + 1 + i % (kKeysPerFile - 2),
                         1 + i / (kKeysPerFile - 2)));
    }
    const std::vector<rocksdb::Slice> slices(keys.begin(), keys.end());
    std::vector<rocksdb::PinnableSlice> values(kBatch);
    std::vector<rocksdb::Status> statuses(kBatch);
    db->MultiGet({}, db->DefaultColumnFamily(), kBatch, slices.data(),
                 values.data(), statuses.data());
    for (const rocksdb::Status& status : statuses)
      found += !status.IsNotFound();
  }
  REQUIRE(found == 0);
}

TEST_CASE("A budget finds the hot range in any order, and among long keys") {
  const NumberComparator numbers;
  Database db;
  KeyMaker key = TextKey;
  size_t hot_file = 1;
  SECTION("Reversed") {
    db.options.comparator = rocksdb::ReverseBytewiseComparator();
    hot_file = kFiles - 2;
  }
  SECTION("Custom") {
    db.options.comparator = &numbers;
    key = NumberKey;
  }
  SECTION("Long") { key = LongKey; }
  SECTION("Mapped files") { db.options.allow_mmap_reads = true; }
  const auto budget = NewBudget("bloomline.budget:5");
  db.Open(budget);
  Fill(db, key);
  MissInBatches(db, key);
  REQUIRE_OK(RewriteWorstFiles(*budget, *db, {}, kAllBytes));
  RequireHotFile(BitsAt(*db, 6), hot_file);
  CHECK_FALSE(numbers.saw_part_of_a_key);
}

TEST_CASE("A budget learns from prefixes") {
  Database db;
  db.options.prefix_extractor.reset(
      rocksdb::NewFixedPrefixTransform(TextKey(0, 0).size() - 1));
  db.table.whole_key_filtering = false;
  const auto budget = NewBudget("bloomline.budget:5");
  db.Open(budget);
  Fill(db, TextKey);
  MissInBatches(db,
                [](int i, int variant) { return TextKey(i, 10 * variant); });
  REQUIRE_OK(RewriteWorstFiles(*budget, *db, {}, kAllBytes));
  RequireHotFile(BitsAt(*db, 6), 1);
}

TEST_CASE(
    "A custom comparator never gets a prefix, and the report says what that "
    "costs") {
  const NumberComparator numbers;
  Database db;
  db.options.comparator = &numbers;
  db.options.prefix_extractor.reset(rocksdb::NewFixedPrefixTransform(7));
  db.table.whole_key_filtering = false;
  const auto budget = NewBudget("bloomline.budget:5");
  db.Open(budget);
  Fill(db, NumberKey);
  MissInBatches(db, NumberKey);
  REQUIRE_OK(RewriteWorstFiles(*budget, *db, {}, kAllBytes));
  CHECK_THAT(ReportOf(*budget, *db).warnings.at(0),
             Catch::Contains("not by key range"));
  CHECK(TotalsOf(*db).bits_per_key() == Approx(5).epsilon(0.06));
  CHECK_FALSE(numbers.saw_part_of_a_key);
}

TEST_CASE("No file holds a key that was only looked up") {
  Database db;
  const auto budget = NewBudget("bloomline.budget:5");
  db.options.info_log_level = rocksdb::DEBUG_LEVEL;
  db.Open(budget);
  FillLastLevel(db);
  MissInBatches(
      db, [](int i, int variant) { return TextKey(i, variant) + "secret"; });
  REQUIRE_OK(RewriteWorstFiles(*budget, *db, {}, kAllBytes));
  REQUIRE(ReportOf(*budget, *db).lookups > 0);
  db.Close();
  for (const auto& entry : std::filesystem::directory_iterator(db.path())) {
    std::ifstream file(entry.path());
    const std::string bytes(std::istreambuf_iterator<char>(file), {});
    CHECK(bytes.find("secret") == std::string::npos);
  }
}

}  // namespace
}  // namespace bloomline
