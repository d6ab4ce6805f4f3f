// Holds docs/format.md to account, through the reader that follows it.

#include "bloomline/internal/bits.h"
#include "golden/cases.h"
#include "reference_reader.h"
#include "support.h"

namespace bloomline::test {
namespace {

TEST_CASE("The specified reader reads the golden blocks") {
  for (const GoldenCase& golden : kGoldenCases) {
    CAPTURE(golden.name);
    const std::string block = golden.Read(BLOOMLINE_GOLDEN_FOLDER);
    ReferenceReader reference;
    REQUIRE(reference.Open(block, golden.key_transform) == 0);
    size_t lost = 0;
    size_t false_positives = 0;
    for (size_t i = 0; i < golden.keys + kGoldenAbsentKeys; ++i) {
      const bool answer = reference.MayContain(GoldenKey(i));
      lost += i < golden.keys && !answer;
      false_positives += i >= golden.keys && answer;
    }
    CHECK(lost == 0);
    CHECK(false_positives == golden.false_positives);
  }
}

TEST_CASE("The specified reader agrees with ours on random blocks") {
  HashStream random(3);
  for (uint32_t seed = 0; seed < 300; ++seed) {
    const Layout layout = seed % 3 == 0 ? Layout::kBloom : Layout::kCompact;
    const double bits = 1 + static_cast<double>(random.Next() % 4500) / 100;
    const size_t count = random.Next() % (2 << seed % 14);
    CAPTURE(seed, layout, bits, count);
    std::string block = Build(AtBits(layout, bits), RandomHashes(count, seed));
    const Hashes probed = RandomHashes(count + 500, seed);
    ReferenceReader reference;
    REQUIRE(reference.Open(block, 0) == 0);
    REQUIRE(reference.Answers(probed).find('0') >= count);

    // At a low rate absent keys fail on their first bits. With a little damage,
    // added keys fail on any one bit, and are bumped where they were not.
    for (size_t at = 0; at + 100 < block.size(); at += random.Next() % 200) {
      block[at] = static_cast<char>(block[at] ^ 1 << random.Next() % 8);
    }
    const std::string expected = reference.Answers(probed);
    for (const CodePath& path : CodePath::All()) {
      CAPTURE(path.name());
      REQUIRE(Same(path.Answers(block, probed), expected));
    }
  }
}

TEST_CASE("A compact probe compares every fingerprint bit") {
  // One key makes one bucket, whose group is wide: two slices of 31 words.
  const Hashes hashes = RandomHashes(1);
  const auto columns =
      static_cast<uint32_t>(hashes[0] * internal::kGoldenRatio);
  const int column = __builtin_ctz(columns);
  REQUIRE(column < 16);
  for (const CodePath& path : CodePath::All()) {
    const std::string block = path.Build(
        CompactRecipe(30 << 16, 30 << 16, BloomRecipe(2'000'000, 1)), hashes);
    REQUIRE(block.size() == 2 * 62 + 1 + 4 + 24);
    REQUIRE(path.Answers(block, hashes) == "1");
    for (int word = 0; word < 31; ++word) {
      CAPTURE(path.name(), word);
      std::string flipped = block;
      char& byte = flipped[2 * word + column / 8];
      byte = static_cast<char>(byte ^ 1 << column % 8);
      CHECK(path.Answers(flipped, hashes) == "0");
    }
  }
}

}  // namespace
}  // namespace bloomline::test
