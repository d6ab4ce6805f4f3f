// The contract of RocksDB's FilterBitsBuilder and FilterBitsReader.

#include <algorithm>

#include "support.h"

namespace bloomline {
namespace {

const std::vector<std::string> kEveryKindOfSpec = {
    "bloomline.bloom:10", "bloomline.compact:10",
    "bloomline.auto:10,transform:ascii-lowercase"};

TEST_CASE("A policy meets its rate in the memory it promises") {
  constexpr int kKeys = 50000;
  const auto [spec, rate, bits_per_key] =
      GENERATE(table<const char*, double, double>(
          {{"bloomline.bloom:10", 0.0096, 10},
           {"bloomline.bloom:5%", 0.05, 6.4},
           {"bloomline.compact:10", 0.0096, 7.2},
           {"bloomline.compact:5%", 0.05, 4.8}}));
  INFO(spec);
  const Filters filters(spec);
  const std::string block = filters.Build(kKeys);
  CHECK(filters.CountMatches(block, PresentKey, kKeys) == kKeys);
  CHECK_THAT(filters.CountMatches(block, AbsentKey, kKeys),
             WithinRel(rate * kKeys, 0.15));
  CHECK_THAT(8.0 * block.size() / kKeys, WithinRel(bits_per_key, 0.05));
}

TEST_CASE("One builder serves one partition after another") {
  Filters filters(GENERATE(from_range(kEveryKindOfSpec)));
  filters.table.detect_filter_construct_corruption = GENERATE(false, true);
  const auto builder = filters.NewBuilder();
  for (int round = 0; round < 2; ++round) {
    CHECK(builder->EstimateEntriesAdded() == 0);
    builder->AddKey("x");
    builder->AddKey("x");
    CHECK(builder->EstimateEntriesAdded() == 1);
    const std::string block = FinishBlock(*builder);
    CHECK(filters.NewReader(block)->MayMatch("x"));
    CHECK(filters.CountMatches(block, AbsentKey, 100) < 10);
  }
  CHECK(FinishBlock(*builder).empty());

  builder->AddKey("");
  CHECK(builder->EstimateEntriesAdded() == 1);
  CHECK(filters.NewReader(FinishBlock(*builder))->MayMatch(""));
}

#if BLOOMLINE_ROCKSDB_HAS_ALT_KEYS
TEST_CASE("Keys and prefixes that repeat are stored once") {
  const Filters filters(GENERATE(from_range(kEveryKindOfSpec)));
  const auto builder = filters.NewBuilder();
  for (int round = 0; round < 2; ++round) {
    builder->AddKeyAndAlt("b", "b");
    CHECK(builder->EstimateEntriesAdded() == 1);
    builder->AddKeyAndAlt("a1", "a");
    builder->AddKeyAndAlt("a1", "a");
    builder->AddKeyAndAlt("a2", "a");
    builder->AddKeyAndAlt("b1", "b");
    CHECK(builder->EstimateEntriesAdded() == 6);
    const std::string block = FinishBlock(*builder);
    for (const char* key : {"a", "a1", "a2", "b", "b1"}) {
      CHECK(filters.NewReader(block)->MayMatch(key));
    }
  }
}
#endif

TEST_CASE("A block is sized for the keys added, not for those expected") {
  const Filters filters(GENERATE(from_range(kEveryKindOfSpec)));
  const auto builder = filters.NewBuilder();
  CHECK(builder->ApproximateNumEntries(125'000'064) >= 100'000'000);
  for (int i = 0; i < 1000; ++i) builder->AddKey(std::to_string(i));
  CHECK(FinishBlock(*builder).size() < 1400);
}

TEST_CASE("A builder's estimates fit what it builds") {
  const Filters filters(GENERATE(from_range(kEveryKindOfSpec)));
  const auto builder = filters.NewBuilder();
  const size_t keys = builder->ApproximateNumEntries(4096);
  const size_t bytes = filters.Build(static_cast<int>(keys)).size();
  CHECK(bytes <= 4096);
  CHECK(bytes > 3700);
#if BLOOMLINE_ROCKSDB_HAS_SPACE_ESTIMATES
  CHECK(builder->CalculateSpace(keys) >= bytes);
  CHECK(builder->CalculateSpace(keys) <= 4096);
  CHECK_THAT(builder->EstimatedFpRate(keys, bytes), WithinRel(0.0096, 0.3));
  CHECK(builder->EstimatedFpRate(keys, 1) == 1);
  CHECK(builder->EstimatedFpRate(0, 64) == 0);
#endif
}

TEST_CASE("A batch gives the single probes' answers, at any alignment") {
  const Filters filters(GENERATE(from_range(kEveryKindOfSpec)));
  const std::string block = filters.Build(1000);
  constexpr int kMostKeys = 70;
  std::vector<std::string> texts(kMostKeys);
  std::vector<rocksdb::Slice> keys(kMostKeys);
  std::vector<rocksdb::Slice*> pointers(kMostKeys);
  bool expected[kMostKeys];
  for (int i = 0; i < kMostKeys; ++i) {
    texts[i] = i % 3 == 0 ? PresentKey(i) : AbsentKey(i);
    keys[i] = texts[i];
    pointers[i] = &keys[i];
    expected[i] = filters.NewReader(block)->MayMatch(keys[i]);
  }

  for (int count = 0; count <= kMostKeys; ++count) {
    const std::string shifted = std::string(count, '\0') + block;
    const auto reader = filters.NewReader({&shifted[count], block.size()});
    bool answers[kMostKeys];
    for (int i = 0; i < kMostKeys; ++i) answers[i] = expected[i] != (i < count);
    reader->MayMatch(count, pointers.data(), answers);
    CHECK(std::equal(answers, answers + kMostKeys, expected));
  }
}

TEST_CASE("A damaged footer, a newer version or a wrong length gives maybe") {
  const Filters filters(GENERATE(from_range(kEveryKindOfSpec)));
  const std::string block = filters.Build(1000);
  const auto always_maybe = [&](const std::string& damaged) {
    return filters.CountMatches(damaged, AbsentKey, 20) == 20;
  };
  REQUIRE_FALSE(always_maybe(block));

  constexpr size_t kFooterBytes = 24;
  for (size_t at = block.size() - kFooterBytes; at < block.size(); ++at) {
    CAPTURE(at);
    int misread = 0;
    for (int flip = 1; flip < 256; ++flip) {
      std::string damaged = block;
      damaged[at] = static_cast<char>(damaged[at] ^ flip);
      misread += !always_maybe(damaged);
    }
    CHECK(misread == 0);
  }

  int misread = 0;
  for (size_t lost = 1; lost <= block.size(); ++lost) {
    misread += !always_maybe(block.substr(lost));
    misread += !always_maybe(std::string(lost, '\0') + block);
  }
  CHECK(misread == 0);
}

TEST_CASE("A large block of ours is never taken for a Ribbon filter") {
  const Filters filters("bloomline.bloom:64");
  constexpr int kKeys = 160'000;
  std::string block = filters.Build(kKeys);
  block[block.size() - 5] = '\xFE';
  CHECK(filters.CountMatches(block, PresentKey, kKeys) == kKeys);
}

TEST_CASE("RocksDB's reader takes our blocks as always maybe") {
  const Filters ours(GENERATE(from_range(kEveryKindOfSpec)));
  const Filters stock("bloomfilter:10");
  for (int keys : {1, 2, 100, 5000}) {
    CHECK(stock.CountMatches(ours.Build(keys), AbsentKey, 100) == 100);
  }
}

}  // namespace
}  // namespace bloomline
