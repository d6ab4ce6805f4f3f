#include "filter_support.h"

// The test filter_guava checks the same form against Guava itself.
namespace bloomline::test {

constexpr LoadOptions kFromGuava = {FilterFormat::kGuava};

TEST_CASE("Guava's form keeps the bits, and a full filter is not saturated") {
  const double rate = GENERATE(0.5, 0.35, 0.08, 0.01, 1e-9);
  const Filter filter = Filled(FilterKind::kClassic, 30000, 30000, rate);
  const std::string form = Saved(filter, FilterFormat::kGuava);
  uint64_t size = 0;
  REQUIRE_OK(filter.SavedSize(&size, FilterFormat::kGuava));
  CHECK(form.size() == size);

  Filter loaded = Loaded(Saved(Loaded(form, kFromGuava)));
  CHECK(Matches(loaded, 0, 30000) == 30000);
  CHECK_FALSE(loaded.Stats().saturated);
  REQUIRE_OK(loaded.Merge(filter));
  CHECK((Saved(loaded, FilterFormat::kGuava) == form));
}

TEST_CASE("Damage to Guava's header or length is refused") {
  const Filter classic = Filled(FilterKind::kClassic, 100, 100);
  const std::string form = Saved(classic, FilterFormat::kGuava);
  Filter filter;
  const auto load = [&](std::string_view bytes) {
    return Filter::Load(bytes, kFromGuava, &filter).code();
  };
  const auto with = [&](size_t offset, char value) {
    return std::string(form).replace(offset, 1, 1, value);
  };
  for (size_t size = 0; size < form.size(); ++size) {
    CHECK(load(form.substr(0, size)) == Code::kCorruption);
  }
  CHECK(load(form + '\0') == Code::kCorruption);
  CHECK(load(with(0, 2)) == Code::kUnsupported);
  CHECK(load(with(1, 0)) == Code::kCorruption);       // No hash functions.
  CHECK(load(with(2, '\x7F')) == Code::kCorruption);  // 17 GB of words.
  CHECK(load(with(2, '\xFF')) == Code::kCorruption);  // A negative number.
  CHECK(load(with(5, 0).substr(0, 6)) == Code::kCorruption);
  CHECK(load(Saved(classic)) == Code::kUnsupported);
  CHECK(Filter::Load(form, {}, &filter).code() == Code::kUnknownFormat);
  CHECK(Filter::Load(form, {FilterFormat::kGuava, 10}, &filter).code() ==
        Code::kLimitExceeded);
  CHECK_FALSE(Filter::Open(form, kFromGuava, &filter).ok());
  CHECK(filter.read_only());

  CHECK_FALSE(Loaded(with(0, 0), kFromGuava).Merge(classic).ok());
  CHECK(Loaded(Saved(Loaded(with(1, '\xFF'), kFromGuava))).Stats().probes ==
        255);
  uint64_t size = 0;
  CHECK_FALSE(Make(FilterKind::kBlocked, 1)
                  .SavedSize(&size, FilterFormat::kGuava)
                  .ok());
}

}  // namespace bloomline::test
