#include <utility>
#include <vector>

#include "bloomline/hash.h"
#include "bloomline/internal/stored_hashes.h"
#include "support.h"

namespace bloomline::test {
namespace {

TEST_CASE("A builder starts afresh after each block") {
  Builder builder(AtRate(EachLayout(), 1e-6));
  builder.Add("x");
  const std::string first = Finish(builder);
  CHECK(builder.key_count() == 0);
  builder.Add("x");
  CHECK(Same(Finish(builder), first));
  CHECK(Open(first).MayContain("x"));

  builder.Add("x");
  builder.Reset();
  builder.Add("y");
  const std::string other = Finish(builder);
  CHECK(Open(other).MayContain("y"));
  CHECK_FALSE(Open(other).MayContain("x"));
}

TEST_CASE("A block of no keys answers absent") {
  const std::string block = Build(AtBits(EachLayout(), 10), {});
  CHECK(block.size() == 24);
  const Reader reader = Open(block);
  CHECK_FALSE(reader.MayContain(""));
  CHECK_FALSE(reader.MayContainHash(0));
  CHECK(MeasureRate(reader, 1000) == 0);
  CHECK(reader.Info().expected_rate == 0);
}

TEST_CASE("The first hash is stored whatever its value") {
  const Sizing sizing = AtRate(EachLayout(), 1e-6);
  const uint64_t hash = GENERATE(uint64_t{0}, ~uint64_t{0});
  const bool prepared = GENERATE(false, true);
  const bool batched = GENERATE(false, true);
  Builder builder(sizing);
  size_t size = 0;
  if (prepared) REQUIRE_OK(builder.Prepare(&size));
  batched ? builder.AddHashBatch(&hash, 1) : builder.AddHash(hash);
  CHECK(builder.key_count() == 1);
  const std::string block = Finish(builder);
  CHECK(Open(block).MayContainHash(hash));
  CHECK(MeasureRate(Open(block), 1000) == 0);
}

TEST_CASE("Finish fills the caller's buffer with just the prepared size") {
  const Sizing sizing = AtRate(EachLayout(), 0.01);
  const Hashes hashes = RandomHashes(GENERATE(0, 1, 2, 5000));
  const std::string expected = Build(sizing, hashes);
  Builder builder(sizing);
  builder.AddHashBatch(hashes.data(), hashes.size());
  size_t size = 0;
  REQUIRE_OK(builder.Prepare(&size));
  REQUIRE(size == expected.size());

  const std::string dirt(size + 66, '\xA5');
  std::string buffer = dirt;
  for (size_t capacity : {size_t{0}, size - 1}) {
    CHECK(builder.Finish(&buffer[1], capacity, &size).code() ==
          Status::Code::kBufferTooSmall);
    CHECK(Same(buffer, dirt));
    CHECK(builder.key_count() == hashes.size());
  }
  REQUIRE_OK(builder.Finish(&buffer[1], buffer.size() - 1, &size));
  CHECK(size == expected.size());
  CHECK(Same(buffer, dirt[0] + expected + dirt.substr(0, 65)));
}

TEST_CASE("Keys added after Prepare are in the block") {
  const Sizing sizing = AtRate(EachLayout(), 0.01);
  const Hashes hashes = RandomHashes(50'000);
  Builder builder(sizing);
  size_t added = 0;
  size_t size = 0;
  for (size_t stop : {0, 1, 1000, 49'999, 50'000}) {
    REQUIRE_OK(builder.Prepare(&size));
    while (added < stop) builder.AddHash(hashes[added++]);
  }
  CHECK(Same(Finish(builder), Build(sizing, hashes)));
}

TEST_CASE("A moved builder takes its keys and its plan along") {
  const Sizing sizing = AtRate(EachLayout(), 0.01);
  const Hashes hashes = RandomHashes(3000);
  Builder first(sizing);
  first.AddHashBatch(hashes.data(), hashes.size());
  size_t size = 0;
  REQUIRE_OK(first.Prepare(&size));
  Builder second(std::move(first));
  Builder third;
  third.Add("overwritten");
  third = std::move(second);
  CHECK(Same(Finish(third), Build(sizing, hashes)));
}

TEST_CASE("Keys and hashes, singly and in batches, make the same block") {
  const Sizing sizing = AtRate(EachLayout(), 0.01);
  // Lengths run through every branch of the hash, and some keys repeat.
  std::vector<std::string> owned;
  for (int i = 0; i < 40'000; ++i) {
    owned.push_back(std::string(i % 300, '\x9C') + std::to_string(i));
    if (i % 5000 == 0) owned.push_back(owned.back());
  }
  const std::vector<std::string_view> keys(owned.begin(), owned.end());
  Hashes hashes;
  Builder by_key(sizing);
  Builder by_hash(sizing);
  for (std::string_view key : keys) {
    hashes.push_back(Hash(key));
    by_key.Add(key);
    by_hash.AddHash(hashes.back());
  }
  Builder by_key_batch(sizing);
  Builder by_hash_batch(sizing);
  by_key_batch.AddBatch(nullptr, 0);
  by_hash_batch.AddHashBatch(nullptr, 0);
  for (size_t done = 0, step = 1; done < keys.size(); done += step++) {
    const size_t count = std::min(step, keys.size() - done);
    by_key_batch.AddBatch(&keys[done], count);
    by_hash_batch.AddHashBatch(&hashes[done], count);
  }
  const std::string expected = Build(sizing, hashes);
  for (Builder* builder : {&by_key, &by_hash, &by_key_batch, &by_hash_batch}) {
    CHECK(builder->key_count() == 40'000);
    CHECK(internal::StoredHashes::Intact(*builder));
    CHECK(Same(Finish(*builder), expected));
  }
}

}  // namespace
}  // namespace bloomline::test
