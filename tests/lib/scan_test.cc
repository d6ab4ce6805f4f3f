#include "bloomline/scan.h"

#include <random>
#include <set>

#include "bloomline/internal/scan_access.h"
#include "golden/cases.h"
#include "reference_scan_reader.h"
#include "support.h"
#include "support/awkward_keys.h"
#include "support/failing_new.h"

namespace bloomline::test {
namespace {

using internal::ScanAccess;
using internal::ScanAnswer;
using namespace std::string_literals;

template <typename Keys = std::initializer_list<std::string>>
std::string BuildScanFilter(std::string_view rule, const Keys& keys) {
  ScanBuilder builder(rule);
  for (const std::string& key : keys) builder.Add(key);
  std::string filter;
  REQUIRE_OK(builder.Finish(&filter));
  return filter;
}

ScanReader OpenScanFilter(std::string_view filter) {
  ScanReader reader;
  REQUIRE_OK(ScanReader::Open(filter, &reader));
  return reader;
}

TEST_CASE("A scan filter rules out no prefix or range that has a key") {
  const char* const rule =
      GENERATE(from_range(std::begin(kAwkwardRules), std::end(kAwkwardRules)));
  CAPTURE(rule);
  std::mt19937_64 random(1);
  size_t empty_ranges = 0;
  size_t ruled_out = 0;
  for (size_t table = 0; table < 300; ++table) {
    std::vector<std::string> keys(table % 60);
    for (std::string& key : keys) key = AwkwardKey(random());
    const std::set<std::string> sorted(keys.begin(), keys.end());
    const std::string filter = table % 2 == 0 ? BuildScanFilter(rule, sorted)
                                              : BuildScanFilter(rule, keys);
    const ScanReader reader = OpenScanFilter(filter);
    ReferenceScanReader reference;
    REQUIRE(reference.Open(filter));

    size_t wrong = 0;
    for (const std::string& key : keys) {
      wrong += !reference.HasEntriesOf(key);
      for (size_t size = 0; size <= key.size(); ++size) {
        wrong += !reader.MayContainPrefix(key.substr(0, size));
      }
    }
    for (size_t query = 0; query < 1000; ++query) {
      const auto [low, high] = AwkwardRange(
          query < keys.size() * 10 ? keys[query / 10] : AwkwardKey(random()),
          random());
      const auto first = sorted.lower_bound(low);
      const bool has_key = first != sorted.end() && *first < high;
      const bool answer = reader.MayContainRange(low, high);
      wrong += has_key && !answer;
      wrong += answer ==
               (ScanAccess::Query(filter, low, high) == ScanAnswer::kAbsent);
      empty_ranges += !has_key && low < high;
      ruled_out += !answer && low < high;
    }
    REQUIRE(wrong == 0);
  }
  CHECK(ruled_out > empty_ranges / 10);
}

TEST_CASE("A rule of lengths decides up to 16 prefixes of one length") {
  const std::string filter =
      BuildScanFilter("lengths:2+4,rate:0.0001%", {"aa", "bbb\x20zz"});
  const ScanReader reader = OpenScanFilter(filter);
  CHECK(reader.MayContainPrefix("c"));  // Shorter than any that is stored.
  CHECK_FALSE(reader.MayContainPrefix("ab"));
  CHECK(reader.MayContainPrefix("bbx"));
  CHECK_FALSE(reader.MayContainPrefix("bbxx"));
  CHECK(reader.MayContainPrefix("bbb\x20y"));

  CHECK_FALSE(reader.MayContainRange("bbb\x10", "bbb\x20"));
  CHECK(reader.MayContainRange("bbb\x0f", "bbb\x20"));
  CHECK(reader.MayContainRange("bbb\x18", "bbb\x20!"));
  CHECK_FALSE(reader.MayContainRange("bba\xfc", "bbb\x04"));
  CHECK_FALSE(reader.MayContainRange("cc and more", "cd"));
  CHECK(reader.MayContainRange("aa", "aa\0"s));
  CHECK_FALSE(reader.MayContainRange("aa", "aa"));
  CHECK_FALSE(reader.MayContainRange("z", "a"));
}

TEST_CASE("A delimiter's rule decides by the longest prefix that ends in it") {
  const std::string deep = std::string(254, 'd') + "/e/f";
  const std::string filter =
      BuildScanFilter("delimiter:/,rate:0.0001%", {"a/b/c", deep, "plain"});
  const ScanReader reader = OpenScanFilter(filter);
  CHECK(ScanAccess::CountPrefixes(reader) == 3);
  CHECK(reader.MayContainPrefix("x"));
  CHECK(reader.MayContainPrefix("a/b/x"));
  CHECK_FALSE(reader.MayContainPrefix("a/x/"));
  CHECK_FALSE(reader.MayContainRange("a/x/1", "a/x/9"));
  CHECK_FALSE(reader.MayContainRange("a/x/", "a/x0"));
  CHECK(reader.MayContainRange("a/x/", "a/x0!"));
  CHECK_FALSE(OpenScanFilter(BuildScanFilter("delimiter:0xff", {"b\xff"}))
                  .MayContainRange("a\xff", "b"));
  CHECK(reader.MayContainPrefix(deep));
  CHECK_FALSE(reader.MayContainPrefix("x" + deep.substr(1)));
}

TEST_CASE("A scan filter has the size and rate that its rule asks for") {
  const auto [clause, most_bits, rate] =
      GENERATE(table<std::string, double, double>({{"", 7.1, 0.01},
                                                   {",rate:0.25%", 9.2, 0.0025},
                                                   {",bits:5", 5.05, 0.04}}));
  std::vector<std::string> keys(200'000);
  for (size_t i = 0; i < keys.size(); ++i)
    keys[i] = std::to_string(100'000 + i);
  const std::string filter = BuildScanFilter("lengths:5" + clause, keys);
  const ScanReader reader = OpenScanFilter(filter);
  CHECK(ScanAccess::CountPrefixes(reader) == 20'000);
  CHECK(8.0 * filter.size() / 20'000 < most_bits);
  double matches = 0;
  for (int i = 30'000; i < 100'000; ++i) {
    matches += reader.MayContainPrefix(std::to_string(i));
  }
  CHECK_THAT(matches / 70'000, WithinRel(rate, 0.25));
}

TEST_CASE("A faulty scan rule is refused with its cause") {
  const auto [rule, cause] = GENERATE(table<std::string, std::string>({
      {"", "must start with lengths: or delimiter:"},
      {"length:8", "must start with"},
      {"lengths:", "must rise"},
      {"lengths:0", "must rise"},
      {"lengths:256", "from 1 to 255"},
      {"lengths:-1", "from 1 to 255"},
      {"lengths:10+8", "must rise"},
      {"lengths:8+8", "must rise"},
      {"lengths:8+", "must rise"},
      {"lengths:8,10", "joins its lengths with +"},
      {"lengths:1+2+3+4+5+6+7+8+9", "at most eight"},
      {"delimiter:", "one byte"},
      {"delimiter:::", "one byte"},
      {"delimiter:\xc2\xa7", "one byte"},
      {"delimiter:0x100", "one byte"},
      {"lengths:8,rate:0.01", "to 90%"},
      {"lengths:8,rate:91%", "to 90%"},
      {"lengths:8,rate:0%", "to 90%"},
      {"lengths:8,bits:0.5", "from 1 to 64"},
      {"lengths:8,bits:7,rate:1%", "from 1 to 64"},
  }));
  ScanBuilder builder(rule);
  builder.Add("key");
  std::string filter = "untouched";
  CHECK(builder.status().code() == Status::Code::kInvalidArgument);
  CHECK_THAT(builder.Finish(&filter).message(), HasSubstring(cause));
  CHECK(filter == "untouched");

  for (const char* right : {"delimiter:,", "delimiter:,,rate:90%",
                            "delimiter:0", "lengths:8,rate:0.0000001%"}) {
    REQUIRE_OK(ScanBuilder(right).status());
  }
}

TEST_CASE("A scan builder keeps its keys after a failure, and can be reused") {
  const std::string expected = BuildScanFilter("lengths:1+2", {"", "ab"});
  ScanBuilder builder("lengths:1+2");
  for (int table = 0; table < 2; ++table) {
    for (const char* key : {"", "", "ab", "ab"}) builder.Add(key);
    std::string filter(expected.size(), '\0');
    size_t size = 0;
    CHECK(builder.Finish(filter.data(), filter.size() - 1, &size).code() ==
          Status::Code::kBufferTooSmall);
    REQUIRE_OK(builder.Finish(filter.data(), size, &size));
    CHECK(Same(filter, expected));
    builder.Add("");
    REQUIRE_OK(builder.Finish(&filter));
    CHECK(OpenScanFilter(filter).MayContainRange("", "\0"s));
  }
}

TEST_CASE("Short of memory, a scan builder fails or writes all its keys") {
  const std::string expected = BuildScanFilter("delimiter:/", {"a/b/", "c/"});
  int failures = 0;
  for (int allowed = 0; allowed < 100; ++allowed) {
    ScanBuilder builder("delimiter:/");
    std::string filter;
    allocations_left = allowed;
    builder.Add("a/b/");
    builder.Add("c/");
    const Status status = builder.Finish(&filter);
    allocations_left = -1;
    failures += status.code() == Status::Code::kOutOfMemory;
    CHECK(status.ok() == Same(filter, expected));
  }
  CHECK(failures > 2);
  CHECK(failures < 100);
}

TEST_CASE("Any damage to a scan filter is noticed, and answers maybe") {
  const std::string sound =
      BuildScanFilter("lengths:2+3", {"abc", "abd", "xyz"});
  const auto refuses = [&](const std::string& filter) {
    ScanReader reader = OpenScanFilter(sound);
    return !ScanReader::Open(filter, &reader).ok() &&
           reader.MayContainPrefix("qqq") && reader.MayContainRange("q", "r");
  };
  for (size_t at = 0; at < sound.size(); ++at) {
    CAPTURE(at);
    CHECK(refuses(sound.substr(0, at)));
    CHECK(refuses(sound.substr(at + 1)));
    for (int bit = 0; bit < 8; ++bit) {
      std::string damaged = sound;
      damaged[at] = static_cast<char>(damaged[at] ^ 1 << bit);
      CHECK(refuses(damaged));
      // Without the checksum, a changed rule must still be noticed.
      if (at + 22 >= sound.size()) {
        CHECK(ScanAccess::Query(damaged, "abc", "abd") != ScanAnswer::kAbsent);
      }
    }
  }

  std::string newer = sound;
  newer[newer.size() - 5] = 2;
  ScanReader reader;
  CHECK(ScanReader::Open(newer, &reader).code() == Status::Code::kUnsupported);
  const std::string block = Build(Sizing(), RandomHashes(10));
  CHECK(ScanReader::Open(block, &reader).code() ==
        Status::Code::kUnknownFormat);
}

TEST_CASE("The golden scan filters follow the specification") {
  for (const GoldenScan& golden : kGoldenScans) {
    const std::string filter = ReadGolden(BLOOMLINE_GOLDEN_FOLDER, golden.file);
    ReferenceScanReader reference;
    REQUIRE(reference.Open(filter));
    size_t lost = 0;
    for (size_t i = 0; i < golden.keys; ++i) {
      lost += !reference.HasEntriesOf(GoldenScanKey(i));
    }
    CHECK(lost == 0);
  }
}

}  // namespace
}  // namespace bloomline::test
