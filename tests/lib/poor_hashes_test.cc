// Repeats and hashes that do not look random. ctest's time-out catches a build
// that they would send into a loop.

#include <functional>

#include "layouts/compact/geometry.h"
#include "support.h"

namespace bloomline::test {
namespace {

// The hash whose compact row is `row`.
uint64_t HashOfRow(uint64_t row) {
  constexpr uint64_t kInverse = 0xF1DE83E19937733D;
  static_assert(kInverse * internal::kGoldenRatio == 1);
  return row * kInverse;
}

TEST_CASE("Adjacent repeats take no space") {
  const Sizing sizing = AtRate(EachLayout(), 0.01);
  const Hashes distinct = RandomHashes(20'000);
  Hashes repeated;
  for (uint64_t hash : distinct)
    repeated.insert(repeated.end(), 1 + hash % 5, hash);
  CHECK(Same(Build(sizing, repeated), Build(sizing, distinct)));
}

TEST_CASE("Scattered repeats lose nothing, and take little space in compact") {
  const Layout layout = EachLayout();
  const auto [keys, repeating, repeats] =
      GENERATE(table<size_t, size_t, size_t>({{2, 2, 100'000},
                                              {1000, 1000, 1000},
                                              {1000, 1000, 100'000},
                                              {100'000, 2, 2},
                                              {100'000, 90, 90},
                                              {100'000, 2, 100'000},
                                              {100'000, 5000, 5000},
                                              {100'000, 100'000, 200'000}}));
  CAPTURE(layout, keys, repeating, repeats);
  const Sizing sizing = AtRate(layout, 0.01);
  Hashes hashes = RandomHashes(keys);
  for (size_t i = 0; i < repeats; ++i) hashes.push_back(hashes[i % repeating]);
  const std::string block = Build(sizing, hashes);
  const Reader reader = Open(block);
  CHECK(CountLost(reader, hashes) == 0);
  CHECK(MeasureRate(reader, 100'000) < 0.01 + SamplingMargin(0.01, 100'000));
  if (layout == Layout::kCompact) {
    CHECK(reader.Info().key_count == keys);
    CHECK(block.size() <= sizing.EstimateBytes(keys + keys / 50));
  }
}

TEST_CASE("Poor hashes lose nothing, and take no more than Bloom's space") {
  using Pattern = std::function<uint64_t(uint64_t, uint64_t)>;
  const std::pair<const char*, Pattern> patterns[] = {
      {"counter", [](uint64_t i, uint64_t) { return i; }},
      {"counter down", [](uint64_t i, uint64_t) { return ~i; }},
      {"multiples of 2^32", [](uint64_t i, uint64_t) { return i << 32; }},
      {"top bits only", [](uint64_t i, uint64_t) { return i << 47; }},
      {"32 bits", [](uint64_t, uint64_t r) { return r >> 32; }},
      {"63 bits", [](uint64_t, uint64_t r) { return r >> 1; }},
      {"no low half", [](uint64_t, uint64_t r) { return r << 32; }},
      {"one bucket", [](uint64_t, uint64_t r) { return r >> 20 | 1ULL << 63; }},
      {"last bucket", [](uint64_t, uint64_t r) { return ~(r >> 20); }},
      {"edges of parts",
       [](uint64_t i, uint64_t r) { return (r << 56) + i % 1024 - 512; }},
      {"half clustered",
       [](uint64_t i, uint64_t r) { return i % 2 ? r : r >> 8; }},
      {"counting rows", [](uint64_t i, uint64_t) { return HashOfRow(i); }},
      {"one column",
       [](uint64_t, uint64_t r) { return HashOfRow(r << 32 | 1); }},
      {"second slice only",
       [](uint64_t, uint64_t r) { return HashOfRow(r << 16); }},
      {"first slice only",
       [](uint64_t, uint64_t r) { return HashOfRow(r & ~0xFFFF0000ULL); }},
      {"sparse rows",
       [](uint64_t, uint64_t r) { return HashOfRow(r & r >> 21 & r >> 32); }},
  };
  const Sizing bloom = AtRate(Layout::kBloom, 1e-6);
  const Sizing compact = AtRate(Layout::kCompact, 1e-6);
  for (const auto& pattern : patterns) {
    for (size_t count : {2, 33, 1000, 100'000}) {
      CAPTURE(pattern.first, count);
      Hashes hashes = RandomHashes(count);
      for (size_t i = 0; i < count; ++i)
        hashes[i] = pattern.second(i, hashes[i]);
      for (const Sizing& sizing : {bloom, compact}) {
        const std::string block = Build(sizing, hashes);
        CHECK(CountLost(Open(block), hashes) == 0);
        CHECK(block.size() <= bloom.EstimateBytes(count));
      }
    }
  }
}

// Many hash functions give zero for an empty key or for the integer zero.
TEST_CASE("One odd hash does not cost a block its compact layout") {
  const uint64_t odd = GENERATE(uint64_t{0}, uint64_t{1}, uint64_t{1} << 32,
                                uint64_t{1} << 63, ~uint64_t{0});
  const size_t count = GENERATE(2000, 100'000);
  CAPTURE(odd, count);
  const Sizing sizing = AtRate(Layout::kCompact, 0.01);
  Hashes hashes = RandomHashes(count);
  hashes[count / 2] = odd;
  const std::string block = Build(sizing, hashes);
  CHECK(Open(block).Info().layout == Layout::kCompact);
  CHECK(block.size() <= sizing.EstimateBytes(count));
  CHECK(CountLost(Open(block), hashes) == 0);
}

}  // namespace
}  // namespace bloomline::test
