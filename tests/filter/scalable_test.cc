#include "filter_support.h"

namespace bloomline::test {

TEST_CASE("A scalable filter stays under its rate at each full stage") {
  const double rate = GENERATE(0.5, 0.01, 0.001, 1e-6);
  CAPTURE(rate);
  Filter filter = Make(FilterKind::kScalable, 100, rate);
  uint64_t offered = 0;
  uint64_t taken = 0;
  for (uint32_t stages = 1; stages <= 13; ++stages) {
    const uint64_t capacity = 100 * ((uint64_t{1} << stages) - 1);
    while (taken < capacity) {
      bool was_new = false;
      (void)filter.Add(Key(offered++), &was_new);
      taken += was_new;
    }
    const FilterStats stats = filter.Stats();
    REQUIRE(stats.stages == stages);
    CHECK(stats.capacity == capacity);
    CHECK(stats.rate < rate);
    CHECK_FALSE(stats.saturated);
    if (rate >= 0.001) CHECK(MeasuredRate(filter, 100000) < rate);
  }
  CHECK(Matches(filter, 0, offered) == offered);
  CHECK_THAT(static_cast<double>(filter.Stats().estimated_keys),
             WithinRel(static_cast<double>(offered), 0.01));
}

TEST_CASE("Repeated keys do not make a scalable filter grow") {
  Filter filter = Make(FilterKind::kScalable, 100);
  for (int i = 0; i < 50; ++i) AddKeys(filter, 0, 100);
  CHECK(filter.Stats().stages == 1);
}

TEST_CASE("At its limit a scalable filter loses nothing, and can go on later") {
  Filter filter;
  REQUIRE_OK(Filter::Create({FilterKind::kScalable, 100, 0.01, 4096}, &filter));
  AddKeys(filter, 0, 5000);
  const FilterStats stats = filter.Stats();
  CHECK(stats.bytes <= 4096);
  CHECK(stats.saturated);

  filter = Loaded(Saved(filter));
  AddKeys(filter, 5000, 6000);
  CHECK(filter.Stats().stages == stats.stages + 1);
  CHECK(Matches(filter, 0, 6000) == 6000);
}

}  // namespace bloomline::test
