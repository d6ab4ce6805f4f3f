#include <thread>
#include <vector>

#include "bloomline/hash.h"
#include "bloomline/version.h"
#include "code_path.h"
#include "guarded_memory.h"
#include "support.h"

namespace bloomline::test {
namespace {

TEST_CASE("A reader without a block answers maybe") {
  const Reader reader;
  const std::string_view key = "key";
  bool answer = false;
  reader.MayContainBatch(&key, 1, &answer);
  CHECK(answer);
  CHECK(reader.MayContain(key));
  CHECK(CountLost(reader, RandomHashes(100)) == 0);
  CHECK(reader.Info().size == 0);
  CHECK(reader.Info().expected_rate == 1);
}

TEST_CASE("Keys and hashes, singly and in batches, get the same answers") {
  Builder builder(AtRate(EachLayout(), GENERATE(0.2, 1e-4)));
  std::vector<std::string> owned;
  for (size_t i = 0; i < 6000; ++i) {
    owned.push_back(std::string(i % 70, 'k') + std::to_string(i));
    if (i % 2 == 0) builder.Add(owned.back());
  }
  const std::string block = Finish(builder);
  const Reader reader = Open(block);
  CHECK(reader.Info().format_version == kFormatVersion);
  reader.MayContainBatch(nullptr, 0, nullptr);
  reader.MayContainHashBatch(nullptr, 0, nullptr);

  for (size_t first = 0, count = 1; first + count <= owned.size();
       first += count++) {
    std::vector<std::string_view> keys;
    Hashes hashes;
    for (size_t i = 0; i < count; ++i) {
      keys.emplace_back(owned[first + i]);
      hashes.push_back(Hash(keys.back()));
    }
    bool by_key[128] = {};
    bool by_hash[128] = {};
    by_hash[count] = true;
    reader.MayContainBatch(keys.data(), count, by_key);
    reader.MayContainHashBatch(hashes.data(), count, by_hash);
    REQUIRE((!by_key[count] && by_hash[count]));  // Neither wrote past its end.
    for (size_t i = 0; i < count; ++i) {
      const bool answer = reader.MayContain(keys[i]);
      REQUIRE((answer || (first + i) % 2 == 1));
      REQUIRE((by_key[i] == answer && by_hash[i] == answer &&
               reader.MayContainHash(hashes[i]) == answer));
    }
  }
}

TEST_CASE("Every byte of a key counts, whatever its length") {
  CHECK(Hash({}) == 0x2D06800538D394C2);
  std::vector<std::string> keys = {"", std::string(1, '\0'),
                                   std::string(2, '\0')};
  std::vector<std::string> neighbours = {std::string(3, '\0')};
  for (size_t length : {1, 2, 3, 4, 5, 6, 7, 32, 33, 241, 1025, 20'000}) {
    for (int last = 0x80; last <= 0xFF; ++last) {
      const std::string stem(length - 1, '\xFE');
      keys.push_back(stem + static_cast<char>(last));
      neighbours.push_back(
          stem + static_cast<char>(last == 0x80 ? 0x7F : last - 0x80));
    }
  }
  keys.emplace_back(5 << 20, 'x');
  neighbours.push_back(keys.back() + 'x');

  Builder builder(AtRate(EachLayout(), 1e-9));
  for (const std::string& key : keys) builder.Add(key);
  const std::string block = Finish(builder);
  const auto matches = [reader = Open(block)](const std::string& key) {
    return reader.MayContain(key);
  };
  CHECK(std::all_of(keys.begin(), keys.end(), matches));
  CHECK(std::none_of(neighbours.begin(), neighbours.end(), matches));
  CHECK(Open(block).MayContain({}));
}

TEST_CASE("A block answers alike at any offset, and beside unmapped pages") {
  const Sizing sizing = AtRate(EachLayout(), GENERATE(0.3, 0.01, 0.003, 1e-9));
  const size_t count = GENERATE(1, 10, 700);
  const std::string block = Build(sizing, RandomHashes(count));
  // The added keys, absent ones, and both ends of the array.
  Hashes probed = RandomHashes(1500);
  probed.insert(probed.end(), {0, ~uint64_t{0}});
  GuardedMemory memory(block.size() + 64);
  for (const CodePath& path : CodePath::All()) {
    CAPTURE(path.name(), sizing.layout(), sizing.rate(), count);
    const std::string expected = path.Answers(block, probed);
    REQUIRE(expected.find('0') >= count);
    REQUIRE(Same(path.Answers(memory.CopyAtEnd(block), probed), expected));
    for (size_t offset = 0; offset < 64; ++offset) {
      REQUIRE(
          Same(path.Answers(memory.CopyAt(offset, block), probed), expected));
    }
  }
}

// A batch finds a hash's cell from 32-bit products, whose carry matters only at
// the edge of a cell. Random hashes almost never lie there.
TEST_CASE("A batch answers like single probes at the edges of the cells") {
  const std::string block =
      Build(AtRate(Layout::kCompact, 0.3), RandomHashes(4000));
  const auto* end = reinterpret_cast<const uint8_t*>(&block.back()) + 1;
  const size_t layers = end[-13];
  const uint64_t cells =
      uint64_t{4} * internal::Load<uint32_t>(end - 24 - 4 * layers);
  Hashes edges;
  for (__uint128_t cell = 1; cell < cells; ++cell) {
    const auto edge = static_cast<uint64_t>((cell << 64) / cells);
    edges.insert(edges.end(), {edge - 1, edge, edge + 1});
  }
  const std::string portable = CodePath::All().back().Answers(block, edges);
  for (const CodePath& path : CodePath::All()) {
    CHECK(Same(path.Answers(block, edges), portable));
  }
}

TEST_CASE("Threads share a reader while each uses a builder", "[threads]") {
  const Sizing sizing = AtRate(EachLayout(), 0.01);
  const Hashes hashes = RandomHashes(50'000);
  const std::string block = Build(sizing, hashes);
  const Reader reader = Open(block);
  const double rate = MeasureRate(reader, 50'000);

  bool agrees[8] = {};  // Catch2's assertions are for one thread only.
  std::vector<std::thread> threads;
  for (bool& result : agrees) {
    threads.emplace_back([&, out = &result] {
      Builder builder(sizing);
      builder.AddHashBatch(hashes.data(), hashes.size());
      std::string own;
      *out = builder.Finish(&own).ok() && own == block &&
             CountLost(reader, hashes) == 0 &&
             MeasureRate(reader, 50'000) == rate;
    });
  }
  for (std::thread& thread : threads) thread.join();
  for (bool result : agrees) CHECK(result);
}

}  // namespace
}  // namespace bloomline::test
