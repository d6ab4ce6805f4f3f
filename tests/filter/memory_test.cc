#include <functional>
#include <utility>

#include "filter_support.h"
#include "support/failing_new.h"

namespace bloomline::test {

TEST_CASE("Each allocation may fail, and leaves the output as it was") {
  const FilterKind kind = EachKind();
  const std::string container = Saved(Filled(kind, 100, 1000));
  const std::function<Status(Filter*)> makers[] = {
      [&](Filter* filter) {
        return Filter::Create({kind, 100}, filter);
      },
      [&](Filter* filter) { return Filter::Load(container, {}, filter); },
      [&](Filter* filter) { return Filter::Open(container, {}, filter); }};
  for (const auto& make : makers) {
    for (int successes = 0;; ++successes) {
      Filter filter;
      allocations_left = successes;
      const Status status = make(&filter);
      const bool failed = std::exchange(allocations_left, -1) < 0;
      CHECK(status.code() == (failed ? Code::kOutOfMemory : Code::kOk));
      CHECK(filter.kind() == (failed ? FilterKind::kFrozen : kind));
      if (!failed) break;
    }
  }
}

TEST_CASE(
    "A growth that fails at any allocation loses nothing, and is retried") {
  for (int successes = 0;; ++successes) {
    Filter filter = Filled(FilterKind::kScalable, 100, 100, 1e-6);
    allocations_left = successes;
    const Status status = filter.AddHash(42);
    const bool failed = std::exchange(allocations_left, -1) < 0;
    CHECK(status.ok());
    CHECK(filter.Stats().stages == (failed ? 1 : 2));
    AddKeys(filter, 100, 1000);
    CHECK(filter.Stats().stages > 1);
    CHECK(filter.MayContainHash(42));
    CHECK(Matches(Loaded(Saved(filter)), 0, 1000) == 1000);
    if (!failed) break;
  }
}

}  // namespace bloomline::test
