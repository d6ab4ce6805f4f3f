// A prefix extractor that asks a budget to filter only seeks to a whole prefix.

#include "budget/exact_prefixes.h"

#include "budget_support.h"

namespace bloomline {
namespace {

class ExactPrefixes final : public rocksdb::SliceTransform {
 public:
  explicit ExactPrefixes(size_t length)
      : length_(length),
        name_(internal::kExactPrefixesName + std::to_string(length)) {}

  const char* Name() const override { return name_.c_str(); }
  bool InDomain(const rocksdb::Slice& key) const override {
    return key.size() >= length_;
  }
  rocksdb::Slice Transform(const rocksdb::Slice& key) const override {
    return {key.data(), length_};
  }

 private:
  const size_t length_;
  const std::string name_;
};

// The share of the seeks that find any row.
double ShareValid(Database& db, const std::string& suffix) {
  constexpr int kSeeks = 1000;
  const std::unique_ptr<rocksdb::Iterator> rows(db->NewIterator({}));
  int valid = 0;
  for (int i = 0; i < kSeeks; ++i) {
    rows->Seek(AbsentKey(i) + suffix);
    valid += rows->Valid() ? 1 : 0;
  }
  return static_cast<double>(valid) / kSeeks;
}

TEST_CASE(
    "Only a seek to an exact prefix of the file's own layout is filtered") {
  Database db;
  if (GENERATE(false, true)) db.PartitionFilters(512);
  db.table.cache_index_and_filter_blocks = GENERATE(false, true);
  const size_t length = AbsentKey(0).size();
  const auto open_with = [&](size_t prefix_length) {
    db.options.prefix_extractor =
        std::make_shared<ExactPrefixes>(prefix_length);
    db.Open(NewBudget("bloomline.budget"));
  };
  open_with(length);
  db.AddFile(0, kKeysPerFile);
  CHECK(ShareValid(db, "") < 0.05);
  CHECK(ShareValid(db, "more") == 1);

  open_with(length + 1);
  CHECK(ShareValid(db, "x") == 1);

  db.options.allow_mmap_reads = true;
  open_with(length);
  CHECK(ShareValid(db, "more") == 1);
}

}  // namespace
}  // namespace bloomline
