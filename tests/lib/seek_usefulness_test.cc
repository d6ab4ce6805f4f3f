// A filter that always answered "unknown" would never overestimate. These tests
// hold each shape of key to a size, and to a share of needless seeks avoided.

#include <algorithm>
#include <random>
#include <string>
#include <vector>

#include "bloomline/seek.h"
#include "support/catch.h"

namespace bloomline::test {
namespace {

std::string BigEndianKey(uint64_t number) {
  std::string key;
  for (int shift = 56; shift >= 0; shift -= 8) {
    key += static_cast<char>(number >> shift);
  }
  return key;
}

std::string DigitsKey(uint64_t number, uint64_t base) {
  std::string key(12, '0');
  for (char& digit : key) {
    digit = "0123456789abcdef"[number % base];
    number /= base;
  }
  return key;
}

// Two to five syllables, of which the first few are far more common.
std::string MadeUpWord(uint64_t number) {
  std::mt19937 random(number);
  std::string word;
  for (size_t left = 2 + random() % 4; left > 0; --left) {
    word += "tnsrldmpbgkvz"[random() % 13 * (random() % 13) / 12];
    word += "eaiou"[random() % 5];
  }
  return word;
}

struct SeekShape {
  const char* name;
  std::string (*id)(uint64_t random);
  std::vector<std::string> rows;  // What follows the id in each of its keys.
  double most_bits_per_key;
  double least_avoided;
};

std::vector<SeekShape> SeekShapes() {
  return {
      {"hashes",
       [](uint64_t n) { return BigEndianKey(n) + BigEndianKey(n * n); },
       {""},
       7.5,
       0.92},
      {"padded numbers",
       [](uint64_t n) { return BigEndianKey(n % 10000000); },
       {"00000000"},
       7.5,
       0.92},
      {"decimal", [](uint64_t n) { return DigitsKey(n, 10); }, {""}, 8.5, 0.92},
      {"hex", [](uint64_t n) { return DigitsKey(n, 16); }, {""}, 8, 0.92},
      {"rows of an id", BigEndianKey, {"a", "b", "c"}, 2.5, 0.92},
      {"device and time",
       [](uint64_t n) { return BigEndianKey(n % 20000); },
       {BigEndianKey(1), BigEndianKey(900), BigEndianKey(70000)},
       2.5,
       0.92},
      {"words",
       [](uint64_t n) { return "user:" + MadeUpWord(n) + '/'; },
       {"post1", "post2", "post3"},
       5,
       0.6},
      {"paths",
       [](uint64_t n) {
         return "/data/" + MadeUpWord(n % 20) + '/' + MadeUpWord(n) + '/';
       },
       {"index.html", "logo.png"},
       10,
       0.6},
  };
}

TEST_CASE("A seek filter is small and useful on each shape of key") {
  constexpr int kPrecision = 4;
  const int built_precision = GENERATE(4, 8);
  for (const SeekShape& shape : SeekShapes()) {
    CAPTURE(shape.name, built_precision);
    std::mt19937_64 random(1);
    std::vector<std::string> keys;
    for (size_t i = 0; i < 2000; ++i) {
      const std::string id = shape.id(random());
      for (const std::string& row : shape.rows) keys.push_back(id + row);
    }
    std::sort(keys.begin(), keys.end());
    const std::vector<std::string_view> views(keys.begin(), keys.end());
    SeekFilter filter;
    REQUIRE_OK(SeekFilter::Build(views.data(), views.size(), built_precision,
                                 &filter));
    REQUIRE_OK(filter.Thin(kPrecision, &filter));

    double needless = 0;
    double avoided = 0;
    for (size_t i = 0; i < 4000; ++i) {
      const std::string id = shape.id(random());
      const std::string end = id + '\xff';
      const auto next = std::lower_bound(keys.begin(), keys.end(), id);
      if (next != keys.end() && *next < end) continue;
      ++needless;
      avoided += filter.MayContainRange(id, end) ? 0 : 1;
    }
    const auto bits = static_cast<double>(8 * filter.memory_bytes());
    CHECK(bits / static_cast<double>(keys.size()) <= shape.most_bits_per_key);
    CHECK(avoided / needless >= shape.least_avoided);
  }
}

}  // namespace
}  // namespace bloomline::test
