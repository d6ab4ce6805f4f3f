#include <algorithm>
#include <filesystem>
#include <fstream>
#include <set>

#include "bloomline/internal/filter_bits.h"
#include "db/database_run.h"
#include "filters/filters_run.h"
#include "support/catch.h"
#include "support/gnuplot.h"
#include "support/heap_meter.h"
#include "support/random.h"
#include "support/scratch_folder.h"
#include "support/wrong_answer.h"

namespace bloomline::bench {
namespace {

// Answers "absent" for one generated key in 256.
class LossyPolicy : public rocksdb::FilterPolicy {
 public:
  const char* Name() const override { return "lossy"; }
  const char* CompatibilityName() const override { return Name(); }
  rocksdb::FilterBitsBuilder* GetBuilderWithContext(
      const rocksdb::FilterBuildingContext& context) const override {
    return stock_->GetBuilderWithContext(context);
  }
  rocksdb::FilterBitsReader* GetFilterBitsReader(
      const rocksdb::Slice&) const override {
    return new LossyReader;
  }

 private:
  struct LossyReader : rocksdb::FilterBitsReader {
    using FilterBitsReader::MayMatch;
    bool MayMatch(const rocksdb::Slice& key) override { return key[3] != 7; }
  };

  const std::unique_ptr<const rocksdb::FilterPolicy> stock_{
      rocksdb::NewBloomFilterPolicy(10)};
};

void RequireAbsentKeysAreAbsent(const KeySet& keys) {
  std::set<std::string_view> present;
  for (size_t i = 0; i < keys.size(); ++i) {
    REQUIRE((i == 0 || keys.keys()[i - 1] < keys.keys()[i]));
    present.insert(keys.keys()[i]);
  }
  std::string absent;
  for (size_t i = 0; i < keys.size(); ++i) {
    for (uint32_t variant = 0; variant < 12; ++variant) {
      keys.Absent(i, variant, &absent);
      REQUIRE(present.count(absent) == 0);
    }
  }
}

TEST_CASE("Generated keys are ordered, and absent ones are absent") {
  RequireAbsentKeysAreAbsent(KeySet::Generate(300, GENERATE(8, 9, 24), 1));
}

TEST_CASE("Absent keys avoid a file's keys that look like them") {
  const ScratchFolder folder;
  const std::string path = folder.path() + "/keys";
  std::ofstream(path) << "a1\na\na0\na0~\na10\n\n3\na\nb\nb11\n";
  const KeySet keys = KeySet::Read(path, {});
  REQUIRE(keys.size() == 9);
  RequireAbsentKeysAreAbsent(keys);
}

TEST_CASE("Both runs notice a lost key") {
  const std::vector<Policy> lossy = {
      {"lossy", std::make_shared<LossyPolicy>()}};
  const KeySet keys = KeySet::Generate(1000, 24, 1);
  FiltersOptions filters;
  filters.ram_keys = 0;
  REQUIRE_THROWS_AS(RunFilters(lossy, keys, 1000, filters), WrongAnswer);
  REQUIRE_THROWS_WITH(RunFilters(lossy, keys, 1000, filters),
                      HasSubstring("lossy lost a key"));
  REQUIRE_THROWS_AS(RunDatabases(lossy, keys, {}), WrongAnswer);
  REQUIRE_THROWS_WITH(RunDatabases(lossy, keys, {}),
                      HasSubstring("lossy: a key was lost"));
}

TEST_CASE("Samples give their median and half their range") {
  Samples samples;
  for (const double value : {30, 10, 20}) samples.Add(value);
  REQUIRE(samples.median() == 20);
  REQUIRE(samples.spread() == 0.5);
  samples.Add(1000);
  REQUIRE(samples.median() == 25);
}

TEST_CASE("Zipfian ranks fall off as one over the rank") {
  Random random(1);
  std::vector<double> counts(1000);
  for (int i = 0; i < 1'000'000; ++i) ++counts.at(random.ZipfianRank(1000));
  REQUIRE_THAT(counts[0] / counts[9], WithinRel(10, 0.1));
  REQUIRE_THAT(counts[9] / counts[99], WithinRel(10, 0.1));
  REQUIRE(counts.back() > 0);
}

TEST_CASE("The heap meter gives the peak, not the total") {
  const auto peak = static_cast<double>(PeakHeapBytes([] {
    const std::string held(1 << 20, 'a');
    for (int i = 0; i < 5; ++i) static_cast<void>(std::string(held));
  }));
  REQUIRE_THAT(peak, WithinRel(2 << 20, 0.01));
}

TEST_CASE("A policy's name stays text in a chart") {
  const ScratchFolder folder;
  const std::string path = folder.path() + "/it's.svg";
  Draw({{"title", "x", "y", "", {{"<a&b>'`echo`\nc", {{1, 1}, {2, 2}}}}}},
       path);
  std::ifstream file(path);
  const std::string svg(std::istreambuf_iterator<char>(file), {});
  REQUIRE_THAT(svg, HasSubstring("&lt;a&amp;b>'`echo` c"));
}

#if BLOOMLINE_BENCH_HAS_BOOST
TEST_CASE("Boost.Bloom has a 10-bit Bloom filter's size and rate") {
  FiltersOptions options;
  options.rounds = 1;
  options.rate_probes = 500'000;
  options.ram_keys = 0;
  const std::string spec = "boost.bloom:10";
  const Table table =
      RunFilters(MakePolicies({spec}, Setting::kFiltersAlone),
                 KeySet::Generate(50'000, 24, 1), 50'000, options);
  REQUIRE_THAT(table.Find(spec, kBitsPerKey)->median(), WithinRel(10, 0.01));
  REQUIRE_THAT(table.Find(spec, kRate)->median(), WithinRel(0.97, 0.1));
}
#endif

}  // namespace
}  // namespace bloomline::bench
