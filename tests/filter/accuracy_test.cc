#include <cmath>

#include "filter_support.h"
#include "lib/hashes.h"

namespace bloomline::test {

TEST_CASE("A full filter meets its rate, and reports it") {
  const FilterKind kind = EachKind();
  const double rate = GENERATE(0.9, 0.5, 0.1, 0.01, 0.001);
  CAPTURE(rate);
  if (kind == FilterKind::kClassic && rate > 0.5) return;
  constexpr uint64_t kKeys = 65536;
  constexpr uint64_t kProbes = 400000;
  const Filter filter = Filled(kind, kKeys, kKeys, rate);
  const FilterStats stats = filter.Stats();
  const double margin = 4 * std::sqrt(rate / kProbes);
  CHECK(std::abs(MeasuredRate(filter, kProbes) - stats.rate) < margin);
  CHECK(stats.rate < rate * 1.05);  // One filter differs from the mean.
  CHECK_THAT(static_cast<double>(stats.estimated_keys), WithinRel(kKeys, 0.02));
  CHECK(stats.capacity == kKeys);
  CHECK(stats.target_rate == rate);
  CHECK(stats.fill > 0.3);
  CHECK(stats.fill < 0.7);
  CHECK_FALSE(stats.saturated);
}

TEST_CASE("The lowest rate is planned for and reached") {
  const FilterKind kind = GENERATE(FilterKind::kBlocked, FilterKind::kClassic);
  const Filter filter = Filled(kind, 200000, 200000, 1e-9);
  // At this rate a few crowded lines decide, and filters differ widely.
  CHECK(filter.Stats().rate < 2e-9);
  CHECK(MeasuredRate(filter, 500000) == 0);
}

TEST_CASE("A plan is the statistics of the empty filter") {
  const FilterKind kind = EachKind();
  FilterStats plan;
  REQUIRE_OK(Filter::Plan({kind, 12345, 0.003, /*max_bytes=*/1}, &plan));
  const FilterStats stats = Make(kind, 12345, 0.003).Stats();
  CHECK(plan.kind == kind);
  CHECK(plan.bytes == stats.bytes);
  CHECK(plan.probes == stats.probes);
  CHECK(stats.fill == 0);
  CHECK(stats.estimated_keys == 0);
  CHECK(stats.rate == 0);
}

TEST_CASE("A billion keys at 1% are planned in 1.25 GB") {
  FilterStats plan;
  REQUIRE_OK(Filter::Plan({FilterKind::kBlocked, 1'000'000'000}, &plan));
  CHECK(plan.bytes <= 1'250'000'000);
  REQUIRE_OK(Filter::Plan({FilterKind::kClassic, 1'000'000'000}, &plan));
  CHECK(plan.bytes == 1'198'132'304);  // 9,585,058,377 bits, in whole words.
  CHECK(plan.probes == 7);
}

TEST_CASE("A filter of over 2^32 bits uses all of them") {
  const FilterKind kind = GENERATE(FilterKind::kBlocked, FilterKind::kClassic);
  const Filter filter = Filled(kind, 500'000'000, 20000);
  CHECK(Matches(filter, 0, 20000) == 20000);
  // Each piece of 32 KiB should have about one key, or seven bits.
  constexpr uint64_t kPast32Bits = uint64_t{1} << 29;
  uint64_t offset = 0;
  double pieces[2] = {};
  double used[2] = {};
  REQUIRE_OK(filter.Save([&](std::string_view piece) {
    const bool high = offset > kPast32Bits;
    pieces[high] += 1;
    used[high] += piece.find_first_not_of('\0') != std::string_view::npos;
    offset += piece.size();
    return Status();
  }));
  CHECK_THAT(used[1] / pieces[1], WithinRel(used[0] / pieces[0], 0.1));
}

TEST_CASE("An overfull filter says so") {
  const FilterKind kind = EachKind();
  const uint64_t keys = GENERATE(1300, 300000);
  const FilterStats stats = Filled(kind, 1000, keys).Stats();
  CHECK(stats.saturated == (kind != FilterKind::kScalable));
  CHECK(stats.estimated_keys > 1200);
}

TEST_CASE("A filter of 1 MB counts 10 million visitors within 1%") {
  const auto [capacity, rate] =
      GENERATE(table<uint64_t, double>({{800'000, 0.01}, {5'500'000, 0.5}}));
  Filter filter = Make(FilterKind::kBlocked, capacity, rate);
  REQUIRE(filter.Stats().bytes <= 1'000'000);
  for (uint64_t visitors : {3'000'000, 10'000'000}) {  // Some come twice.
    HashStream stream(1);
    for (uint64_t i = 0; i < visitors; ++i) (void)filter.AddHash(stream.Next());
  }
  CHECK_THAT(static_cast<double>(filter.Stats().estimated_keys),
             WithinRel(1e7, 0.01));
}

}  // namespace bloomline::test
