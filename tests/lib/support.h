#ifndef BLOOMLINE_TESTS_LIB_SUPPORT_H_
#define BLOOMLINE_TESTS_LIB_SUPPORT_H_

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "bloomline/builder.h"
#include "bloomline/reader.h"
#include "bloomline/sizing.h"
#include "hashes.h"
#include "support/catch.h"

namespace bloomline::test {

inline Layout EachLayout() {
  return GENERATE(Layout::kBloom, Layout::kCompact);
}

inline Sizing AtBits(Layout layout, double bits_per_key) {
  Sizing sizing;
  REQUIRE_OK(Sizing::ForBitsPerKey(layout, bits_per_key, &sizing));
  return sizing;
}

inline Sizing AtRate(Layout layout, double rate) {
  Sizing sizing;
  REQUIRE_OK(Sizing::ForRate(layout, rate, &sizing));
  return sizing;
}

inline std::string Finish(Builder& builder) {
  std::string block;
  REQUIRE_OK(builder.Finish(&block));
  return block;
}

inline std::string Build(const Sizing& sizing, const Hashes& hashes) {
  Builder builder(sizing);
  builder.AddHashBatch(hashes.data(), hashes.size());
  return Finish(builder);
}

inline Reader Open(std::string_view block) {
  Reader reader;
  REQUIRE_OK(Reader::Open(block, &reader));
  return reader;
}

// Compare blocks with this: Catch2 would print every byte of both.
inline bool Same(std::string_view a, std::string_view b) { return a == b; }

inline size_t CountMatches(const Reader& reader, const Hashes& hashes) {
  const auto answers = std::make_unique<bool[]>(hashes.size());
  reader.MayContainHashBatch(hashes.data(), hashes.size(), answers.get());
  return std::count(answers.get(), answers.get() + hashes.size(), true);
}

// The "absent" answers of a batch probe and of single probes.
inline size_t CountLost(const Reader& reader, const Hashes& hashes) {
  size_t lost = hashes.size() - CountMatches(reader, hashes);
  for (uint64_t hash : hashes) lost += !reader.MayContainHash(hash);
  return lost;
}

inline double MeasureRate(const Reader& reader, uint64_t probes) {
  constexpr uint64_t kStep = 4096;
  HashStream absent(kAbsentSeed);
  uint64_t matches = 0;
  for (uint64_t done = 0; done < probes; done += kStep) {
    matches +=
        CountMatches(reader, absent.Take(std::min(kStep, probes - done)));
  }
  return static_cast<double>(matches) / static_cast<double>(probes);
}

// Five standard deviations of a rate measured with `probes` probes.
inline double SamplingMargin(double rate, uint64_t probes) {
  return 5 * std::sqrt(rate * (1 - rate) / static_cast<double>(probes));
}

}  // namespace bloomline::test

#endif  // BLOOMLINE_TESTS_LIB_SUPPORT_H_
