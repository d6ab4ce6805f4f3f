#include "bloomline/seek.h"

#include <random>
#include <utility>

#include "seek_check.h"
#include "support/catch.h"
#include "support/failing_new.h"

namespace bloomline::test {
namespace {

SeekFilter BuildSeekFilter(const std::vector<std::string>& keys,
                           int precision) {
  const std::vector<std::string_view> views(keys.begin(), keys.end());
  SeekFilter filter;
  REQUIRE_OK(SeekFilter::Build(views.data(), views.size(), precision, &filter));
  return filter;
}

// Draws keys of a shape that the seed picks: from one byte value to all, short
// or longer than any entry, and evenly spread or grown from each other.
class SeekKeySource {
 public:
  explicit SeekKeySource(uint64_t seed) : random_(seed) {
    constexpr size_t kAlphabets[] = {1, 2, 3, 10, 40, 1000};
    const bool only_extremes = Below(3) == 0;
    alphabet_.resize(kAlphabets[Below(6)]);
    for (char& byte : alphabet_) {
      byte = static_cast<char>(only_extremes ? Below(8) - 4 : Below(256));
    }
    longest_ = Below(8) == 0 ? 1500 : 1 + Below(20);
    is_even_ = Below(2) == 0;
    if (Below(3) == 0) prefix_.assign(Below(300), alphabet_[0]);
  }

  size_t Below(size_t limit) { return random_() % limit; }

  std::string Key(const std::vector<std::string>& others) {
    std::string key = prefix_;
    if (!is_even_ && !others.empty() && Below(2) == 0) {
      key = others[Below(others.size())];
      key.resize(prefix_.size() + Below(key.size() - prefix_.size() + 1));
    }
    for (size_t left = is_even_ ? longest_ : Below(longest_ + 1); left > 0;
         --left) {
      // A rare byte may get no code.
      key += Below(500) == 0 ? static_cast<char>(Below(256))
                             : alphabet_[Below(alphabet_.size())];
    }
    return key;
  }

  // `key`, often cut short, and often with a changed or a further byte.
  std::string Near(std::string key) {
    if (Below(2) == 0) key.resize(Below(key.size() + 1));
    if (!key.empty() && Below(2) == 0) {
      key.back() = static_cast<char>(key.back() + Below(3) - 1);
    }
    if (Below(2) == 0) key += static_cast<char>(Below(3) - 1);
    return key;
  }

 private:
  std::mt19937_64 random_;
  std::string alphabet_;
  std::string prefix_;
  size_t longest_;
  bool is_even_;
};

TEST_CASE("A seek filter never overestimates, however it is thinned") {
  for (uint64_t seed = 0; seed < 600; ++seed) {
    SeekKeySource source(seed);
    const size_t count = seed % 100 == 99 ? 5000
                         : seed % 2 == 0  ? seed / 2 % 70
                                          : source.Below(500);
    std::vector<std::string> keys;
    while (keys.size() < count) keys.push_back(source.Key(keys));
    std::sort(keys.begin(), keys.end());
    int precision = static_cast<int>(seed % (SeekFilter::kMaxPrecision + 1));
    SeekFilter filter = BuildSeekFilter(keys, precision);
    for (int round = 0; round < 3; ++round) {
      CAPTURE(seed, round);
      REQUIRE(filter.precision() == precision);
      size_t wrong = 0;
      for (const std::string& key : keys) {
        wrong += !IsSound(filter, keys, key, 1000);
        wrong += !IsSound(filter, keys, source.Near(key), 1000);
      }
      for (size_t i = 0; i < 50; ++i) {
        const std::string target = source.Near(source.Key(keys));
        wrong += !IsSound(filter, keys, target, 1000);
        wrong += !IsSound(filter, keys, target, i % 6);
      }
      REQUIRE(wrong == 0);
      precision = static_cast<int>(source.Below(precision + 1));
      REQUIRE_OK(filter.Thin(precision, &filter));
    }
  }
}

TEST_CASE("Keys that part around the longest entry's end are all found") {
  for (size_t length = 110; length < 135; ++length) {
    std::string stem;
    while (stem.size() < length) stem += static_cast<char>(2 * stem.size() + 1);
    std::vector<std::string> keys = {"", "\xff"};
    for (int i = 0; i < 1000; ++i) {
      keys.push_back(stem + static_cast<char>(i / 4) +
                     static_cast<char>(i % 4 * 60));
    }
    std::sort(keys.begin(), keys.end());
    for (const int precision : {4, 12, SeekFilter::kMaxPrecision}) {
      CAPTURE(length, precision);
      const SeekFilter filter = BuildSeekFilter(keys, precision);
      CHECK(std::all_of(keys.begin(), keys.end(), [&](const std::string& key) {
        return IsSound(filter, keys, key, 1000);
      }));
    }
  }
}

TEST_CASE("A seek filter knows what lies outside its keys' common prefix") {
  const SeekFilter filter = BuildSeekFilter({"table7/a", "table7/z"}, 4);
  char bound[16];
  size_t size = 0;
  CHECK(filter.LowerBound("table", bound, 16, &size) ==
        SeekFilter::Bound::kAbove);
  CHECK(std::string(bound, size) >= "table7/");
  CHECK(filter.LowerBound("table", bound, 6, &size) ==
        SeekFilter::Bound::kAbove);
  CHECK(std::string(bound, size) == "table7");
  CHECK(filter.LowerBound("table", bound, 5, &size) ==
        SeekFilter::Bound::kUnknown);
  CHECK(filter.LowerBound("table8", bound, 16, &size) ==
        SeekFilter::Bound::kNone);
  CHECK(!filter.MayContainRange("table7/a", "table7/a"));
  CHECK(filter.memory_bytes() <= 64);
}

TEST_CASE("A default seek filter knows nothing, and one of no keys knows all") {
  SeekFilter filter;
  size_t size = 0;
  REQUIRE_OK(filter.Thin(0, &filter));
  CHECK(filter.LowerBound("a", nullptr, 0, &size) ==
        SeekFilter::Bound::kUnknown);
  CHECK(filter.MayContainRange("a", "b"));
  CHECK(filter.memory_bytes() == 0);
  REQUIRE_OK(SeekFilter::Build(nullptr, 0, 4, &filter));
  CHECK(filter.LowerBound("", nullptr, 0, &size) == SeekFilter::Bound::kNone);
  CHECK(!filter.MayContainRange("", "z"));
}

TEST_CASE("A seek filter refuses unsorted keys and a bad precision") {
  SeekFilter filter = BuildSeekFilter({"a"}, 5);
  const auto refuses = [&](std::vector<std::string_view> keys, int precision) {
    return SeekFilter::Build(keys.data(), keys.size(), precision, &filter)
               .code() == Status::Code::kInvalidArgument;
  };
  CHECK(refuses({"b", "a"}, 4));
  CHECK(refuses({"ab", "a"}, 4));
  CHECK(refuses({"\x80", "\x7f"}, 4));
  CHECK(refuses({"aa", "b", "ab"}, 4));
  CHECK(refuses({"a"}, -1));
  CHECK(refuses({"a"}, SeekFilter::kMaxPrecision + 1));
  CHECK(filter.Thin(-1, &filter).code() == Status::Code::kInvalidArgument);
  REQUIRE_OK(filter.Thin(6, &filter));
  CHECK(filter.precision() == 5);
}

TEST_CASE("A seek filter counts its heap, and survives any failed allocation") {
  const bool is_even = GENERATE(false, true);
  std::vector<std::string> keys;
  for (size_t i = 0; i < 200; ++i) {
    keys.push_back(is_even ? std::to_string(1000 + 37 * i)
                           : std::string(i, 'b') + 'a');
  }
  const std::vector<std::string_view> views(keys.begin(), keys.end());
  for (int allowed = 0;; ++allowed) {
    SeekFilter filter;
    SeekFilter thinner;
    const int64_t heap_before = heap_bytes;
    allocations_left = allowed;
    Status status = SeekFilter::Build(views.data(), views.size(), 8, &filter);
    if (status.ok()) status = filter.Thin(2, &thinner);
    const bool failed = allocations_left < 0;
    allocations_left = -1;
    const auto held = static_cast<size_t>(heap_bytes - heap_before);
    const size_t counted = filter.memory_bytes() + thinner.memory_bytes();
    CHECK(held >= counted);
    CHECK(held <= counted + 64);  // The allocator rounds up.
    CHECK(status.code() ==
          (failed ? Status::Code::kOutOfMemory : Status::Code::kOk));
    CHECK((thinner.memory_bytes() == 0) == failed);

    char bound[8];
    size_t size = 0;
    allocations_left = 0;
    filter.LowerBound("1500", bound, sizeof(bound), &size);
    filter.MayContainRange("1500", "1600");
    const bool allocated = std::exchange(allocations_left, -1) != 0;
    CHECK(!allocated);
    if (!failed) break;
  }
}

}  // namespace
}  // namespace bloomline::test
