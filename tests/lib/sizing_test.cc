#include <limits>

#include "support.h"

namespace bloomline::test {
namespace {

constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
constexpr double kInfinity = std::numeric_limits<double>::infinity();

// Each way to make a sizing, across its range.
std::vector<Sizing> ManySizings() {
  std::vector<Sizing> sizings;
  for (Layout layout : {Layout::kBloom, Layout::kCompact}) {
    for (double bits : {1.0, 1.3, 2.0, 7.5, 10.0, 23.0, 64.0}) {
      sizings.push_back(AtBits(layout, bits));
    }
    for (double rate : {0.9, 0.5, 0.45, 0.3, 0.01, 0.0078125, 1e-4, 1e-9}) {
      sizings.push_back(AtRate(layout, rate));
    }
  }
  for (SortedRun run : {SortedRun::kUpper, SortedRun::kLast}) {
    sizings.push_back(Sizing().ForRun(run));
  }
  return sizings;
}

TEST_CASE("An invalid sizing is refused with its name and range") {
  const Layout layout = EachLayout();
  Sizing sizing = AtBits(Layout::kBloom, 12);
  const auto refusal = [](Status status) {
    CHECK(status.code() == Status::Code::kInvalidArgument);
    return std::string(status.message());
  };
  for (double bits : {0.0, -10.0, 0.999, 64.001, 1e300, kInfinity, kNan}) {
    CHECK_THAT(refusal(Sizing::ForBitsPerKey(layout, bits, &sizing)),
               HasSubstring("bits per key") && HasSubstring("1 and 64"));
  }
  for (double rate : {0.0, 1.0, -0.01, 0.99e-9, 0.901, kInfinity, kNan}) {
    CHECK_THAT(refusal(Sizing::ForRate(layout, rate, &sizing)),
               HasSubstring("rate") && HasSubstring("1e-9 and 0.9"));
  }
  for (int number : {0, 3}) {
    const auto unknown = static_cast<Layout>(number);
    CHECK_THAT(refusal(Sizing::ForRate(unknown, 0.01, &sizing)),
               HasSubstring("layout"));
    CHECK_THAT(refusal(Sizing::ForBitsPerKey(unknown, 10, &sizing)),
               HasSubstring("layout"));
  }
  CHECK(sizing.bits_per_key() == 12);
}

TEST_CASE("The default sizing is Bloom at 10 bits per key") {
  const Hashes hashes = RandomHashes(1000);
  CHECK(
      Same(Build(Sizing(), hashes), Build(AtBits(Layout::kBloom, 10), hashes)));
}

TEST_CASE("Each fraction of a bit per key buys a lower rate") {
  const Layout layout = EachLayout();
  const Hashes hashes = RandomHashes(40'000);
  double previous_rate = 1;
  for (int tenths = 70; tenths <= 85; ++tenths) {
    CAPTURE(layout, tenths);
    const std::string block = Build(AtBits(layout, tenths / 10.0), hashes);
    const size_t budget = hashes.size() * tenths / 80;
    CHECK(block.size() >= budget);
    CHECK(block.size() < budget + 64 + 24);
    const double rate = Open(block).Info().expected_rate;
    CHECK(rate < previous_rate);
    previous_rate = rate;
  }
}

TEST_CASE("A target rate gets the least memory that reaches it") {
  for (int step = 0; step <= 40; ++step) {
    const double rate = std::max(0.4 * std::pow(0.6, step), 1e-9);
    CAPTURE(rate);
    const Sizing bloom = AtRate(Layout::kBloom, rate);
    const Sizing compact = AtRate(Layout::kCompact, rate);
    for (const Sizing& sizing : {bloom, compact}) {
      CHECK(sizing.rate() <= rate);
      CHECK(sizing.rate() > 0.998 * rate);
    }
    CHECK(compact.layout() == Layout::kCompact);
    CHECK(compact.bits_per_key() < bloom.bits_per_key());
    CHECK(compact.bits_per_key() > -std::log2(rate));
  }
}

TEST_CASE("A compact builder writes whichever layout is smaller") {
  const double rate = GENERATE(0.9, 0.5, 0.1, 0.01, 1e-6);
  const Sizing bloom = AtRate(Layout::kBloom, rate);
  const Sizing compact = AtRate(Layout::kCompact, rate);
  int fallbacks = 0;
  for (uint32_t count = 0; count < 3000; count += 1 + count / 64) {
    CAPTURE(rate, count);
    const Hashes hashes = RandomHashes(count, count);
    const std::string ceiling = Build(bloom, hashes);
    const std::string block = Build(compact, hashes);
    REQUIRE(block.size() <= ceiling.size());
    if (Open(block).Info().layout == Layout::kBloom) {
      REQUIRE(Same(block, ceiling));
      REQUIRE((rate >= 0.5 || count < 500));
      ++fallbacks;
    }
  }
  CHECK(fallbacks > 0);
}

TEST_CASE("No run gets more memory than Bloom, or a higher rate") {
  const double bits = GENERATE(1, 1.5, 4, 10, 15.5, 40, 64);
  const Sizing bloom = AtBits(Layout::kBloom, bits);
  const Sizing upper = bloom.ForRun(SortedRun::kUpper);
  const Sizing last = bloom.ForRun(SortedRun::kLast);
  CAPTURE(bits);
  CHECK(last.rate() <= bloom.rate());
  CHECK(upper.rate() <= last.rate());
  CHECK(last.bits_per_key() <= upper.bits_per_key());
  CHECK(upper.bits_per_key() <= bits);
  if (bits == 10) {
    CHECK(upper.rate() < bloom.rate() / 7);
    CHECK(last.bits_per_key() < 7.1);
  }
  for (uint32_t count = 0; count < 100'000; count += 1 + count / 2) {
    CAPTURE(count);
    const Hashes hashes = RandomHashes(count, count);
    for (const Sizing& sizing : {upper, last}) {
      const std::string block = Build(sizing, hashes);
      REQUIRE(block.size() <= bloom.EstimateBytes(count));
      REQUIRE(Open(block).Info().expected_rate <= bloom.rate());
      REQUIRE(CountLost(Open(block), hashes) == 0);
    }
  }
}

TEST_CASE("The per-level rule keeps the rate of any target") {
  for (const Sizing& target : ManySizings()) {
    CAPTURE(target.layout(), target.bits_per_key(), target.rate());
    CHECK(target.ForRun(SortedRun::kLast).rate() <= target.rate());
    CHECK(target.ForRun(SortedRun::kUpper).rate() <= target.rate());
    CHECK(target.ForRun(SortedRun::kLast).bits_per_key() <=
          target.bits_per_key());
  }
}

TEST_CASE("EstimateBytes is exact for Bloom and a little high for compact") {
  for (const Sizing& sizing : ManySizings()) {
    for (uint32_t count = 0; count < 100'000; count += 1 + count / 3) {
      CAPTURE(sizing.layout(), sizing.bits_per_key(), count);
      const size_t size = Build(sizing, RandomHashes(count, count)).size();
      const uint64_t estimate = sizing.EstimateBytes(count);
      REQUIRE(size <= estimate);
      if (sizing.layout() == Layout::kBloom) REQUIRE(size == estimate);
      if (count > 10'000) REQUIRE(estimate < size + size / 25);
    }
  }
}

TEST_CASE("EstimateKeys is the inverse of EstimateBytes") {
  for (const Sizing& sizing : ManySizings()) {
    for (uint64_t bytes = 24; bytes < 400'000'000; bytes += bytes / 2) {
      CAPTURE(sizing.layout(), sizing.bits_per_key(), bytes);
      const uint64_t keys = sizing.EstimateKeys(bytes);
      REQUIRE(sizing.EstimateBytes(keys) <= bytes);
      REQUIRE(sizing.EstimateBytes(keys + 1) > bytes);
    }
    CHECK(sizing.EstimateKeys(0) == 0);
    CHECK(sizing.EstimateKeys(UINT64_MAX) == Builder::kMaxKeys);
    CHECK(sizing.EstimateBytes(UINT64_MAX) >= Builder::kMaxKeys / 8);
  }
}

}  // namespace
}  // namespace bloomline::test
