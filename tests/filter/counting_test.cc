#include <random>

#include "filter_support.h"

namespace bloomline::test {

TEST_CASE("Removing keys leaves the filter of the others") {
  const double rate = GENERATE(0.01, 1e-6);
  Filter filter = Filled(FilterKind::kCounting, 10000, 10000, rate);
  for (uint64_t i = 4000; i < 10000; ++i) {
    bool was_present = false;
    REQUIRE_OK(filter.Remove(Key(i), &was_present));
    REQUIRE(was_present);
  }
  CHECK(SameBytes(filter, Filled(FilterKind::kCounting, 10000, 4000, rate)));
}

TEST_CASE("A key goes with the last of its adds, and only once") {
  Filter filter = Make(FilterKind::kCounting, 100);
  for (int i = 0; i < 3; ++i) REQUIRE_OK(filter.Add("key"));
  for (int i = 0; i < 5; ++i) {
    bool was_present = false;
    REQUIRE_OK(filter.Remove("key", &was_present));
    CHECK(was_present == (i < 3));
  }
  CHECK(filter.Stats().fill == 0);
}

TEST_CASE("A full counter never goes down") {
  Filter filter = Filled(FilterKind::kCounting, 1, 30);
  for (uint64_t x = 100; x < 200; ++x) {
    for (int i = 0; i < 300; ++i) (void)filter.Add(Key(x));
    for (int i = 0; i < 300; ++i) (void)filter.Remove(Key(x));
    REQUIRE(Matches(filter, 0, 30) == 30);
  }
}

TEST_CASE("No order of adds, merges and fair removals loses a key") {
  std::mt19937 random(7);
  Filter filter = Make(FilterKind::kCounting, 100);
  std::vector<int> counts(400);
  size_t lost = 0;
  for (int step = 1; step <= 20000; ++step) {
    const size_t key = random() % counts.size();
    const bool remove = counts[key] > 0 && random() % 8 != 0;
    (void)(remove ? filter.Remove(Key(key)) : filter.Add(Key(key)));
    counts[key] += remove ? -1 : 1;
    if (step % 5000 == 0) {
      REQUIRE_OK(filter.Merge(Loaded(Saved(filter))));
      for (int& count : counts) count *= 2;
    }
    for (size_t i = step % 20; i < counts.size(); i += 20) {
      lost += counts[i] > 0 && !filter.MayContain(Key(i));
    }
  }
  CHECK(lost == 0);
}

TEST_CASE("Only a counting filter removes") {
  const FilterKind kind = EachKind();
  Filter filter = Filled(kind, 10, 1);
  CHECK(filter.Remove(Key(0)).ok() == (kind == FilterKind::kCounting));
  CHECK(filter.MayContain(Key(0)) == (kind != FilterKind::kCounting));
}

}  // namespace bloomline::test
