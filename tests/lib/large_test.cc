// Blocks of more than 2^32 bits. Run the slow tests with `core_test [slow]`.

#include "code_path.h"
#include "support.h"

namespace bloomline::test {
namespace {

constexpr size_t kTwoTo32Bits = size_t{1} << 29;

TEST_CASE("A Bloom block over 2^32 bits uses its whole array") {
  constexpr size_t kKeys = 4096;
  const Hashes hashes = RandomHashes(kKeys);
  const CodePath path = CodePath::All().front();
  const std::string block = path.Build(BloomRecipe(1'200'000'000, 6), hashes);
  const size_t lines = (block.size() - 24) / 64;
  REQUIRE(lines * 64 == kKeys * 1'200'000 / 8);
  REQUIRE(lines * 64 > kTwoTo32Bits);

  size_t beyond = 0;
  for (uint64_t hash : hashes) {
    const size_t offset =
        64 * static_cast<size_t>(static_cast<__uint128_t>(hash) * lines >> 64);
    REQUIRE(block.compare(offset, 64, std::string(64, '\0')) != 0);
    beyond += offset >= kTwoTo32Bits;
  }
  CHECK(beyond > kKeys / 10);
  for (const CodePath& reader : CodePath::All()) {
    CHECK(reader.Answers(block, hashes).find('0') == std::string::npos);
  }
}

// Takes 7 GB of memory.
TEST_CASE("500 million keys hold their size and rate", "[.slow]") {
  constexpr size_t kBatches = 50'000;
  constexpr size_t kPerBatch = 10'000;
  constexpr uint64_t kProbes = 10'000'000;
  const Layout layout = EachLayout();
  CAPTURE(layout);
  // Compact needs a lower rate to pass 2^32 bits.
  const Sizing sizing = AtRate(layout, layout == Layout::kBloom ? 0.01 : 0.002);
  Builder builder(sizing);
  HashStream keys(1);
  for (size_t i = 0; i < kBatches; ++i) {
    builder.AddHashBatch(keys.Take(kPerBatch).data(), kPerBatch);
  }
  const std::string block = Finish(builder);
  CHECK(block.size() > kTwoTo32Bits);
  CHECK(block.size() <= sizing.EstimateBytes(kBatches * kPerBatch));

  keys = HashStream(1);
  for (size_t i = 0; i < kBatches * kPerBatch; ++i)
    builder.AddHash(keys.Next());
  CHECK(Same(Finish(builder), block));

  const Reader reader = Open(block);
  CHECK(reader.Info().layout == layout);
  keys = HashStream(1);
  size_t found = 0;
  for (size_t i = 0; i < kBatches; ++i)
    found += CountMatches(reader, keys.Take(kPerBatch));
  CHECK(found == kBatches * kPerBatch);
  CHECK(std::abs(MeasureRate(reader, kProbes) - sizing.rate()) <
        SamplingMargin(sizing.rate(), kProbes));
}

}  // namespace
}  // namespace bloomline::test
