#include <rocksdb/slice_transform.h>

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "bloomline/reader.h"
#include "budget_support.h"
#include "case_blind.h"
#include "support/timestamps.h"

namespace bloomline {
namespace {

constexpr char kLowercaseSpec[] =
    "bloomline.compact:10,transform:ascii-lowercase";

// Drops leading zeros, and throws for the key "poison".
void RegisterTestTransform() {
  static const rocksdb::Status registered = RegisterKeyTransform(
      "test.no-zeros_1", [](std::string_view key, std::string* normal) {
        if (key == "poison") throw std::runtime_error("poison");
        normal->append(
            key.substr(std::min(key.find_first_not_of('0'), key.size())));
      });
  REQUIRE_OK(registered);
}

TEST_CASE("A case-blind comparator finds keys written in another case") {
  const CaseBlindComparator comparator;
  Database db;
  db.options.comparator = &comparator;
  db.options.prefix_extractor.reset(rocksdb::NewFixedPrefixTransform(8));
  if (GENERATE(false, true)) db.PartitionFilters(256);
  db.Open(kLowercaseSpec);
  for (int i = 0; i < 2000; ++i) db->Put({}, InCapitals(PresentKey(i)), "v");
  REQUIRE_OK(db->Flush({}));
  CHECK(db.CheckReads(2000) < 0.02);
  CHECK(db.Report().groups.at(0).expected_rate.value_or(1) < 0.011);

  const std::unique_ptr<rocksdb::Iterator> it(db->NewIterator({}));
  it->Seek("kEy1000500");
  REQUIRE(it->Valid());
  CHECK(it->key().ToString() == "KEY1000500");
}

TEST_CASE("A comparator that may equate different bytes needs a transform") {
  const CaseBlindComparator comparator;
  const auto is_refused = [](const rocksdb::Status& status) {
    return status.IsInvalidArgument() &&
           status.ToString().find("transform:none") != std::string::npos;
  };
  Database db;
  db.options.comparator = &comparator;
  CHECK(is_refused(UseFilter("bloomline.auto:10", &db.options)));
  CHECK(is_refused(UseBudget(NewBudget("bloomline.budget:6"), &db.options)));
  CHECK(db.options.listeners.empty());

  // These see no comparator, so the database does not open.
  rocksdb::Options late;
  late.create_if_missing = true;
  SECTION("A budget") {
    REQUIRE_OK(UseBudget(NewBudget("bloomline.budget:6"), &late));
  }
  SECTION("A policy") {
    REQUIRE_OK(UseFilter("bloomline.auto:10", &db.table));
    late.table_factory.reset(rocksdb::NewBlockBasedTableFactory(db.table));
  }
  late.comparator = &comparator;
  CHECK(is_refused(VerifyFilterPolicy(late)));
#if BLOOMLINE_ROCKSDB_SINCE(11, 0)
  std::unique_ptr<rocksdb::DB> opened;
#else
  rocksdb::DB* opened = nullptr;
#endif
  CHECK(is_refused(rocksdb::DB::Open(late, db.path(), &opened)));
}

TEST_CASE("RocksDB's own comparators need no transform, and none is a choice") {
  rocksdb::Options options;
  for (const rocksdb::Comparator* comparator :
       {rocksdb::BytewiseComparator(), rocksdb::ReverseBytewiseComparator(),
        rocksdb::BytewiseComparatorWithU64Ts()}) {
    options.comparator = comparator;
    REQUIRE_OK(UseFilter("bloomline.auto:10", &options));
  }
  const CaseBlindComparator comparator;
  options.comparator = &comparator;
  REQUIRE_OK(UseFilter("bloomline.auto:10,transform:none", &options));
  CHECK(Filters("bloomline.auto:10,transform:none")
            .CountMatches(Filters("bloomline.auto:10").Build(1000), AbsentKey,
                          100) < 10);
  CHECK(RegisterKeyTransform("none", [](std::string_view, std::string*) {
        }).IsInvalidArgument());
}

TEST_CASE("A transform is never dropped or bypassed in silence") {
  rocksdb::Options options;
  REQUIRE_OK(UseFilter(kLowercaseSpec, &options));
  CHECK_THAT(UseBudget(NewBudget("bloomline.budget:6"), &options).ToString(),
             Catch::Contains("add ,transform:ascii-lowercase"));
  CHECK(UseFilter("bloomline.auto:10", &options).IsInvalidArgument());
  REQUIRE_OK(VerifyFilterPolicy(options, kLowercaseSpec));

  const CaseBlindComparator comparator;
  options.comparator = &comparator;
  options.memtable_prefix_bloom_size_ratio = 0.1;
  options.memtable_whole_key_filtering = true;
  CHECK_THAT(UseFilter(kLowercaseSpec, &options).ToString(),
             Catch::Contains("memtable"));
}

TEST_CASE("Any mismatch of transforms answers maybe") {
  RegisterTestTransform();
  const std::string specs[] = {
      "bloomline.compact:10", kLowercaseSpec,
      "bloomline.compact:10,transform:test.no-zeros_1"};
  for (const std::string& writer : specs) {
    const std::string block = Filters(writer).Build(1000);
    for (const std::string& reader : specs) {
      INFO(writer << " read by " << reader);
      const int matches = Filters(reader).CountMatches(block, AbsentKey, 100);
      CHECK((matches == 100) == (writer != reader));
    }
  }

  const Filters transformed(kLowercaseSpec);
  CHECK(transformed.CountMatches(Filters("bloomfilter:10").Build(1000),
                                 AbsentKey, 100) == 100);
  Reader core;
  CHECK(Reader::Open(transformed.Build(10), &core).code() ==
        Status::Code::kTransformMismatch);
}

TEST_CASE("ascii-lowercase keeps its number and leaves other bytes alone") {
  const Filters filters(kLowercaseSpec);
  const auto builder = filters.NewBuilder();
  builder->AddKey("@AZ[`az{\xc3\x89");
  const std::string block = FinishBlock(*builder);
  Reader core;
  REQUIRE_OK(Reader::Open(block, &core, /*key_transform=*/0x4b170b65));
  CHECK(core.MayContain("@az[`az{\xc3\x89"));
}

TEST_CASE("A transform that throws costs filtering, not keys") {
  RegisterTestTransform();
  const Filters filters("bloomline.bloom:10,transform:test.no-zeros_1");
  const auto builder = filters.NewBuilder();
  builder->AddKey("poison");
  CHECK(builder->EstimateEntriesAdded() == 1);
  CHECK(filters.CountMatches(FinishBlock(*builder), AbsentKey, 100) == 100);
  CHECK(filters.Counters().at(0).failures == 1);

  builder->AddKey("007");
  const std::string block = FinishBlock(*builder);
  const auto reader = filters.NewReader(block);
  CHECK(reader->MayMatch("07"));
  CHECK_FALSE(reader->MayMatch("70"));
  CHECK(reader->MayMatch("poison"));

  rocksdb::Slice keys[] = {"poison", "7"};
  rocksdb::Slice* pointers[] = {&keys[0], &keys[1]};
  bool answers[] = {false, false};
  reader->MayMatch(2, pointers, answers);
  CHECK((answers[0] && answers[1]));
}

#if !BLOOMLINE_ROCKSDB_SINCE(9, 5)
TEST_CASE("A prefix whose transform threw is not lost to the next partition") {
  static bool is_failing = false;
  static const rocksdb::Status registered = RegisterKeyTransform(
      "test.passing-fault", [](std::string_view key, std::string* normal) {
        if (std::exchange(is_failing, false)) throw std::bad_alloc();
        *normal = key;
      });
  REQUIRE_OK(registered);
  Filters filters("bloomline.bloom:10,transform:test.passing-fault");
  filters.table.partition_filters = true;
  filters.table.whole_key_filtering = false;
  const auto builder = filters.NewBuilder();
  is_failing = true;
  builder->AddKey("last");
  FinishBlock(*builder);
  builder->AddKey("next");
  const std::string block = FinishBlock(*builder);
  CHECK(filters.NewReader(block)->MayMatch("last"));
}
#endif

TEST_CASE("A transform needs a function and a new, plain name") {
  const auto cause = [](const char* name, KeyTransform transform) {
    return RegisterKeyTransform(name, std::move(transform)).ToString();
  };
  const auto copy = [](std::string_view key, std::string* normal) {
    *normal = key;
  };
  CHECK_THAT(cause("", copy), HasSubstring("needs a name"));
  CHECK_THAT(cause("a,b", copy), HasSubstring("needs a name"));
  CHECK_THAT(cause("bloomline.utf8", copy), HasSubstring("kept for built-in"));
  CHECK_THAT(cause("empty", nullptr), HasSubstring("has no function"));
  CHECK_THAT(cause("ascii-lowercase", copy),
             HasSubstring("already registered"));
}

}  // namespace
}  // namespace bloomline
