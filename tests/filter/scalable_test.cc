#include <sys/resource.h>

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

// Sanitizers end the process when they cannot map memory.
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
TEST_CASE("Out of memory a scalable filter loses nothing, and grows later") {
  // Its next stage is too large for any memory that the heap has spare.
  constexpr uint64_t kCapacity = 5'000'000;
  Filter filter = Make(FilterKind::kScalable, kCapacity, 1e-6);
  Filter refused;

  rlimit usual = {};
  REQUIRE(getrlimit(RLIMIT_AS, &usual) == 0);
  const rlimit none = {0, usual.rlim_max};
  REQUIRE(setrlimit(RLIMIT_AS, &none) == 0);
  bool ok = true;
  for (uint64_t i = 0; i < kCapacity + 10000; ++i) {
    ok &= filter.Add(Key(i)).ok();
  }
  const Status status =
      Filter::Create({FilterKind::kBlocked, 1'000'000'000}, &refused);
  REQUIRE(setrlimit(RLIMIT_AS, &usual) == 0);
  if (status.ok()) return;  // An emulator ignores the limit.

  CHECK(ok);
  CHECK(status.code() == Code::kOutOfMemory);
  CHECK(filter.Stats().stages == 1);
  AddKeys(filter, kCapacity + 10000, kCapacity + 20000);
  CHECK(filter.Stats().stages == 2);
  CHECK(Matches(filter, kCapacity - 20000, kCapacity + 20000) == 40000);
}
#endif

}  // namespace bloomline::test
