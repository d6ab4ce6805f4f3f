// Every margin is five standard deviations, and every input is seeded.

#include <bitset>
#include <cstring>
#include <vector>

#include "layouts/bloom/model.h"
#include "support.h"

namespace bloomline::test {
namespace {

struct Estimate {
  double rate;
  double margin;
};

// A Bloom block's rate if probes are independent, from how full its lines are.
// The margin is for its distance from the model, as lines are filled by chance.
Estimate RateFromFill(std::string_view block) {
  const size_t lines = block.size() / 64;
  const int probes = static_cast<uint8_t>(block[block.size() - 14]);
  std::vector<double> lines_by_fill(513);
  for (size_t line = 0; line < lines; ++line) {
    uint64_t words[8];
    std::memcpy(words, &block[line * 64], sizeof(words));
    size_t fill = 0;
    for (uint64_t word : words) fill += std::bitset<64>(word).count();
    ++lines_by_fill[fill];
  }
  const auto count = static_cast<double>(lines);
  double mean = 0;
  double mean_square = 0;
  for (int fill = 0; fill <= 512; ++fill) {
    const double rate = std::pow(fill / 512.0, probes);
    mean += lines_by_fill[fill] / count * rate;
    mean_square += lines_by_fill[fill] / count * rate * rate;
  }
  return {mean, 5 * std::sqrt((mean_square - mean * mean) / count)};
}

// Probes until about `matches` are due, and compares the rate with the one that
// the block states. That in turn must be at most the sizing's.
void CheckMeasuredRate(const Sizing& sizing, size_t keys, double matches) {
  const Hashes hashes = RandomHashes(keys);
  const std::string block = Build(sizing, hashes);
  const Reader reader = Open(block);
  CHECK(CountLost(reader, hashes) == 0);
  double rate = reader.Info().expected_rate;
  CHECK(rate <= sizing.rate());
  if (reader.Info().layout == Layout::kBloom) {
    const Estimate filled = RateFromFill(block);
    CHECK(std::abs(filled.rate - rate) < filled.margin);
    rate = filled.rate;
  }
  if (matches == 0) return;
  const auto probes =
      static_cast<uint64_t>(std::max(matches / rate, 200'000.0));
  const double measured = MeasureRate(reader, probes);
  CAPTURE(rate, measured, probes);
  CHECK(std::abs(measured - rate) < SamplingMargin(rate, probes));
}

TEST_CASE("Bloom's measured rate follows the model from 2 to 30 bits per key") {
  const double bits = GENERATE(2, 3, 4.5, 6, 8, 10, 12.25, 14, 16, 20, 25, 30);
  CAPTURE(bits);
  CheckMeasuredRate(AtBits(Layout::kBloom, bits), 500'000,
                    bits <= 16 ? 5000 : 400);
}

TEST_CASE("Both layouts meet a target rate") {
  const Layout layout = EachLayout();
  const double rate =
      GENERATE(0.9, 0.6, 0.5, 0.3, 0.1, 0.01, 0.003, 1e-3, 1e-4, 1e-5);
  CAPTURE(layout, rate);
  const Sizing sizing = AtRate(layout, rate);
  CHECK(sizing.rate() <= rate);
  CheckMeasuredRate(sizing, 200'000, rate >= 1e-3 ? 5000 : 200);
}

// These rates take too long to sample. For Bloom the fill still gives the rate;
// format_test.cc shows that a compact probe compares every fingerprint bit.
TEST_CASE("Both layouts are built for the lowest target rates") {
  const Layout layout = EachLayout();
  const double rate = GENERATE(1e-6, 1e-7, 1e-8, 1e-9);
  CAPTURE(layout, rate);
  const Sizing sizing = AtRate(layout, rate);
  CHECK(sizing.rate() <= rate);
  CheckMeasuredRate(sizing, layout == Layout::kBloom ? 2'000'000 : 100'000, 0);
}

TEST_CASE("Both layouts meet a rate of 1e-7 when sampled", "[.slow]") {
  CheckMeasuredRate(AtRate(EachLayout(), 1e-7), 1'000'000, 200);
}

TEST_CASE("The rate holds at and beside powers of two") {
  const Layout layout = EachLayout();
  // One line for 64 keys, so that the lines come to a power of two as well.
  const Sizing sizing = AtBits(Layout::kBloom, 8);
  for (size_t power = 1 << 11; power <= 1 << 17; power *= 2) {
    for (size_t keys : {power - 64, power - 1, power, power + 1}) {
      CAPTURE(layout, keys);
      CheckMeasuredRate(
          layout == Layout::kBloom ? sizing : sizing.ForRun(SortedRun::kLast),
          keys, 1000);
    }
  }
}

TEST_CASE("Small blocks meet the target rate on average") {
  constexpr uint32_t kBlocks = 200;
  const Sizing sizing = AtRate(EachLayout(), 0.02);
  for (size_t keys : {1, 2, 10, 17, 60, 126, 700}) {
    CAPTURE(sizing.layout(), keys);
    double sum = 0;
    double squares = 0;
    for (uint32_t seed = 0; seed < kBlocks; ++seed) {
      const std::string block = Build(sizing, RandomHashes(keys, seed));
      const Hashes absent = RandomHashes(2000, kAbsentSeed - seed);
      const double rate =
          static_cast<double>(CountMatches(Open(block), absent)) / 2000;
      sum += rate;
      squares += rate * rate;
    }
    CHECK(sum - 5 * std::sqrt(squares - sum * sum / kBlocks) < 0.02 * kBlocks);
  }
}

// The library's sum alternates in sign. This one has only positive terms: it
// follows the distribution of a line's fill, one key after another.
double RateByFillDistribution(double bits_per_key, uint32_t probes) {
  const double mean_keys = 512 / bits_per_key;
  std::vector<double> chance(513);
  chance[0] = 1;
  double poisson = std::exp(-mean_keys);
  double rate = 0;
  for (int keys = 1; keys < 2 * mean_keys + 60; ++keys) {
    for (uint32_t probe = 0; probe < probes; ++probe) {
      for (int fill = 512; fill > 0; --fill) {
        chance[fill] =
            (chance[fill] * fill + chance[fill - 1] * (513 - fill)) / 512;
      }
      chance[0] = 0;
    }
    poisson *= mean_keys / keys;
    for (int fill = 1; fill <= 512; ++fill) {
      rate += poisson * chance[fill] * std::pow(fill / 512.0, probes);
    }
  }
  return rate;
}

TEST_CASE("The Bloom model agrees with a second derivation down to 1e-9") {
  for (double bits : {1, 2, 10, 16, 30, 50, 64, 85}) {
    CAPTURE(bits);
    const auto density =
        internal::bloom::DensityOf(static_cast<uint32_t>(bits * 1000));
    const uint32_t best = density.probes;
    const double rate = RateByFillDistribution(bits, best);
    CHECK_THAT(density.rate, WithinRel(rate, 1e-3));
    if (best > 1) CHECK(RateByFillDistribution(bits, best - 1) > rate);
    CHECK(RateByFillDistribution(bits, best + 1) > rate);
  }
}

TEST_CASE(
    "Every Bloom density has its best probes, and its rate leads back to it") {
  namespace bloom = internal::bloom;
  bloom::Density last = {0, 1, 1};
  size_t wrong = 0;
  for (uint32_t millibits = bloom::kMinMillibits;
       millibits <= bloom::kMaxMillibits; ++millibits) {
    const bloom::Density density = bloom::DensityOf(millibits);
    wrong += density.rate >= last.rate;
    if (millibits % 25 == 0 || millibits > 95'000) {
      wrong += bloom::DensityForRate(density.rate).millibits != millibits;
      wrong += bloom::DensityForRate(std::nextafter(last.rate, 0)).millibits !=
               millibits;
    }
    if (density.probes != last.probes) {
      CAPTURE(millibits);
      CHECK(density.rate <= bloom::Rate(millibits, last.probes));
      CHECK(last.rate <= bloom::Rate(last.millibits, density.probes));
    }
    last = density;
  }
  CHECK(wrong == 0);
  CHECK(last.rate < Sizing::kMinRate);
  CHECK(bloom::Rate(last.millibits, last.probes + 1) > last.rate);
}

}  // namespace
}  // namespace bloomline::test
