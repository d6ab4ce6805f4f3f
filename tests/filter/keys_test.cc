#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>

#include "bloomline/builder.h"
#include "bloomline/hash.h"
#include "bloomline/reader.h"
#include "filter_support.h"

namespace bloomline::test {

TEST_CASE("Every kind keeps its keys, however overfull") {
  const FilterKind kind = EachKind();
  const uint64_t capacity = GENERATE(0, 1, 2, 1000);
  Filter filter = Make(kind, capacity);
  CHECK(filter.kind() == kind);
  CHECK(Matches(filter, 0, 100) == 0);
  AddKeys(filter, 0, 3000);
  CHECK(Matches(filter, 0, 3000) == 3000);
}

TEST_CASE("Keys are any bytes") {
  Filter filter = Make(EachKind(), 1000, 1e-6);
  for (size_t size = 0; size < 300; ++size) {
    const std::string key(size, size % 2 == 0 ? '\0' : '\xF0');
    REQUIRE_FALSE(filter.MayContain(key));
    REQUIRE_OK(filter.Add(key));
    REQUIRE(filter.MayContain(key));
  }
}

TEST_CASE("Batches do what single calls do, and say which keys were new") {
  const FilterKind kind = EachKind();
  const double rate = GENERATE(0.4, 0.1, 0.01, 0.002, 1e-6);
  constexpr size_t kCount = 1001;
  std::vector<std::string> keys;
  std::vector<uint64_t> hashes;
  for (size_t i = 0; i < kCount; ++i) {
    keys.push_back(Key(i - i % 3 / 2));  // Every third repeats its neighbour.
    hashes.push_back(Hash(keys.back()));
  }
  const std::vector<std::string_view> views(keys.begin(), keys.end());

  Filter single = Make(kind, 300, rate);
  bool expected[kCount];
  bool answers[kCount];
  const auto agree = [&] {
    return std::equal(expected, expected + kCount, answers);
  };
  for (size_t i = 0; i < kCount; ++i) {
    expected[i] = !single.MayContain(keys[i]);
    (void)single.Add(keys[i], &answers[i]);
  }
  CHECK(agree());

  for (bool* was_new : {&answers[0], static_cast<bool*>(nullptr)}) {
    std::fill_n(answers, kCount, false);
    Filter batched = Make(kind, 300, rate);
    REQUIRE_OK(batched.AddBatch(views.data(), kCount, was_new));
    CHECK(SameBytes(batched, single));
    CHECK((was_new == nullptr || agree()));
    if (kind == FilterKind::kClassic) continue;

    std::fill_n(answers, kCount, false);
    batched = Make(kind, 300, rate);
    REQUIRE_OK(batched.AddHashBatch(hashes.data(), kCount, was_new));
    CHECK(SameBytes(batched, single));
    CHECK((was_new == nullptr || agree()));
  }

  const Filter half = Filled(kind, 500, 500, rate);
  for (size_t i = 0; i < kCount; ++i) expected[i] = half.MayContain(keys[i]);
  half.MayContainBatch(views.data(), kCount, answers);
  CHECK(agree());
  if (kind == FilterKind::kClassic) return;
  half.MayContainHashBatch(hashes.data(), kCount, answers);
  CHECK(agree());
}

TEST_CASE("Poor hashes lose nothing, and a classic filter refuses any") {
  const FilterKind kind = EachKind();
  Filter filter = Make(kind, 100);
  size_t lost = 0;
  for (uint64_t hash = 0; hash < 5000; ++hash) {
    REQUIRE(filter.AddHash(hash).ok() == (kind != FilterKind::kClassic));
  }
  for (uint64_t hash = 0; hash < 5000; ++hash) {
    lost += !filter.MayContainHash(hash);
  }
  CHECK(lost == 0);

  const uint64_t hash = 1;
  bool answer = false;
  CHECK(filter.AddHashBatch(&hash, 1).ok() == (kind != FilterKind::kClassic));
  filter.MayContainHashBatch(&hash, 1, &answer);
  CHECK(answer);
}

TEST_CASE("Bad options are refused, and leave the filter as it was") {
  const FilterKind kind = EachKind();
  Filter filter = Filled(kind, 10, 10);
  const auto create = [&](const FilterOptions& options) {
    return Filter::Create(options, &filter);
  };
  for (double rate : {0.0, 1.0, -0.1, 1e-10, std::nan(""), HUGE_VAL}) {
    CHECK_THAT(create({kind, 10, rate}).message(), HasSubstring("1e-9 and"));
  }
  CHECK(create({kind, 1000, 0.01, 100}).code() == Code::kLimitExceeded);
  CHECK(create({kind, 100'000'000'000}).code() == Code::kLimitExceeded);
  CHECK(create({kind, UINT64_MAX, 0.5, UINT64_MAX}).code() ==
        Code::kLimitExceeded);
  CHECK(create({FilterKind::kFrozen, 10}).code() == Code::kInvalidArgument);
  CHECK_FALSE(create({FilterKind::kClassic, 10, 0.6}).ok());
  CHECK_FALSE(create({FilterKind::kScalable, 10, 1e-7}).ok());
  CHECK(SameBytes(filter, Filled(kind, 10, 10)));
}

TEST_CASE("A filter that was never created answers maybe and takes nothing") {
  Filter filter;
  const std::string_view key = "key";
  bool answer = false;
  filter.MayContainBatch(&key, 1, &answer);
  CHECK(answer);
  CHECK(filter.MayContain(key));
  CHECK(filter.MayContainHash(1));
  CHECK(filter.read_only());
  CHECK(filter.Stats().rate == 1);
  CHECK_FALSE(filter.Add(key).ok());
  CHECK_FALSE(filter.Remove(key).ok());
  CHECK_FALSE(Make(FilterKind::kBlocked, 1).Merge(filter).ok());
  std::string block;
  CHECK_FALSE(filter.Freeze(&block).ok());
  CHECK_FALSE(filter.Save([](std::string_view) { return Status(); }).ok());
}

TEST_CASE("A merge gives the filter of all keys") {
  const FilterKind kind = EachKind();
  Filter first = Filled(kind, 50000, 20000);
  Filter second = Make(kind, 50000);
  AddKeys(second, 20000, 50000);
  if (kind == FilterKind::kScalable) {
    CHECK_THAT(first.Merge(second).message(), HasSubstring("scalable"));
    return;
  }
  CHECK_FALSE(first.Merge(Make(kind, 60000)).ok());
  CHECK_FALSE(first.Merge(Make(kind, 50000, 0.001)).ok());
  CHECK_FALSE(first.Merge(Make(FilterKind::kScalable, 50000)).ok());
  REQUIRE_OK(first.Merge(second));
  CHECK(SameBytes(first, Filled(kind, 50000, 50000)));
  REQUIRE_OK(first.Merge(first));
  CHECK(Matches(first, 0, 50000) == 50000);
}

TEST_CASE("Blocked and concurrent filters merge into each other") {
  Filter concurrent = Make(FilterKind::kConcurrent, 1000);
  REQUIRE_OK(concurrent.Merge(Filled(FilterKind::kBlocked, 1000, 1000)));
  Filter blocked = Make(FilterKind::kBlocked, 1000);
  REQUIRE_OK(blocked.Merge(concurrent));
  CHECK(SameBytes(blocked, Filled(FilterKind::kBlocked, 1000, 1000)));
}

TEST_CASE("Freezing gives the bits that a builder gives") {
  const FilterKind kind = EachKind();
  const double rate = GENERATE(0.1, 0.01, 1e-6);
  const Filter filter = Filled(kind, 40000, 40000, rate);
  std::string block;
  if (kind == FilterKind::kClassic || kind == FilterKind::kScalable) {
    CHECK_THAT(filter.Freeze(&block).message(), HasSubstring("frozen"));
    return;
  }
  REQUIRE_OK(filter.Freeze(&block));
  Reader reader;
  REQUIRE_OK(Reader::Open(block, &reader));
  CHECK(Matches(reader, 0, 40000) == 40000);
  CHECK_THAT(static_cast<double>(reader.Info().key_count),
             WithinRel(40000, 0.02));

  Sizing sizing;
  REQUIRE_OK(Sizing::ForRate(Layout::kBloom, rate, &sizing));
  Builder builder(sizing);
  for (uint64_t i = 0; i < 40000; ++i) builder.Add(Key(i));
  std::string built;
  REQUIRE_OK(builder.Finish(&built));
  REQUIRE(block.size() == built.size());
  CHECK(block.compare(0, block.size() / 64 * 64, built, 0,
                      built.size() / 64 * 64) == 0);

  size_t size = 0;
  CHECK(filter.Freeze(block.data(), block.size() - 1, &size).code() ==
        Code::kBufferTooSmall);
  CHECK(size == block.size());
}

}  // namespace bloomline::test
