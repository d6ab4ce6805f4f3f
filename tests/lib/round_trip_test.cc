#include "support.h"

namespace bloomline::test {
namespace {

TEST_CASE("No added key is absent, at any number of keys") {
  const Layout layout = EachLayout();
  const double rate = GENERATE(0.3, 0.01, 1e-5, 1e-9);
  const Sizing sizing = AtRate(layout, rate);
  for (uint32_t count = 0; count < 200'000;
       count += count < 300 ? 1 : count / 2) {
    CAPTURE(layout, rate, count);
    const Hashes hashes = RandomHashes(count, count);
    const std::string block = Build(sizing, hashes);
    const Reader reader = Open(block);
    REQUIRE(CountLost(reader, hashes) == 0);
    REQUIRE(reader.Info().key_count == count);
    REQUIRE(reader.Info().size == block.size());
  }
}

TEST_CASE("A million keys take the stated size and give the stated rate") {
  constexpr size_t kKeys = 1'000'000;
  const Layout layout = EachLayout();
  CAPTURE(layout);
  const Sizing sizing = AtRate(layout, 0.01);
  const Hashes hashes = RandomHashes(kKeys);
  const std::string block = Build(sizing, hashes);
  const Reader reader = Open(block);
  CHECK(reader.Info().layout == layout);
  CHECK(CountLost(reader, hashes) == 0);
  CHECK_THAT(8.0 * static_cast<double>(block.size()) / kKeys,
             WithinRel(sizing.bits_per_key(), 0.002));
  CHECK(sizing.bits_per_key() < (layout == Layout::kBloom ? 10 : 7.1));
  CHECK_THAT(MeasureRate(reader, 4'000'000), WithinRel(0.01, 0.03));
}

}  // namespace
}  // namespace bloomline::test
