// Scripts of seeks for a pool of seek filters, without RocksDB.

#include "memory/seek_pool.h"

#include <algorithm>
#include <random>
#include <string>
#include <vector>

#include "support/catch.h"

namespace bloomline::internal {
namespace {

// One range of 4,000 random keys in 100 blocks.
class ScriptedSeeks {
 public:
  ScriptedSeeks() {
    for (std::string& key : keys_) key = RandomKey();
    std::sort(keys_.begin(), keys_.end());
    pool.Add(range_, {4000, kBlocks, kBookkeepingBytes});
  }
  ~ScriptedSeeks() { pool.Remove(range_, kBookkeepingBytes); }

  // Each scan uses a block elsewhere, and takes no row from this range.

  void Seek(int count) {
    Prober& prober = *Prober::OfThisThread();
    for (int i = 0; i < count; ++i) {
      if (range_.wants_build()) Build();
      const std::string target = RandomKey();
      char bound[8];
      size_t size = 0;
      ++prober.seek_counts.seeks;
      if (range_.FindBound(target, bound, sizeof(bound), &size, prober)) {
        ++prober.seek_counts.saved;
        range_.CountSaved(prober);
      } else {
        ++prober.seek_counts.wasted;
        range_.CountWasted(prober);
      }
      ++block_uses_;
      if (pool.CountSeek(prober)) pool.Step(prices, block_uses_);
    }
  }

  void UseOtherBlocks(int steps) {
    for (int i = 0; i < steps; ++i) pool.Step(prices, block_uses_ += 10'000);
  }

  uint64_t filter_bytes() const { return pool.bytes() - kBookkeepingBytes; }

  SeekPool pool;
  SeekPool::Prices prices = {1, 1e-6, 1 << 20};
  int builds = 0;

 private:
  static constexpr double kBlocks = 100;
  static constexpr size_t kBookkeepingBytes = 100;

  std::string RandomKey() {
    std::string key(8, '\0');
    for (char& byte : key) byte = static_cast<char>(random_());
    return key;
  }

  void Build() {
    const std::optional<int> precision = pool.StartBuild(range_);
    if (!precision) return;
    const std::vector<std::string_view> keys(keys_.begin(), keys_.end());
    auto filter = std::make_unique<SeekFilter>();
    REQUIRE(
        SeekFilter::Build(keys.data(), keys.size(), *precision, filter.get())
            .ok());
    pool.EndBuild(range_, std::move(filter), keys.size(), kBlocks);
    ++builds;
  }

  std::mt19937 random_{1};
  std::vector<std::string> keys_{4000};
  SeekRange range_;
  uint64_t block_uses_ = 0;
};

TEST_CASE("A range that wastes seeks gets a filter, and keeps it", "[seeks]") {
  ScriptedSeeks script;
  script.Seek(100'000);
  CHECK(script.pool.totals().saved > 0.95);
  CHECK(script.builds <= 2);
}

TEST_CASE("A range gets no filter where the cache has a better use for it",
          "[seeks]") {
  ScriptedSeeks script;
  script.prices.reads_per_byte = 1e-3;
  script.Seek(20'000);
  CHECK(script.builds == 0);
  CHECK(script.pool.totals().wasted == Approx(1).margin(0.01));
}

TEST_CASE(
    "A dearer byte thins a seek filter, and the totals say what that costs",
    "[seeks]") {
  ScriptedSeeks script;
  script.Seek(20'000);
  const uint64_t bytes = script.filter_bytes();
  const int builds = script.builds;
  script.prices.reads_per_byte = 1e-4;
  script.Seek(100'000);
  CHECK(script.filter_bytes() > 0);
  CHECK(script.filter_bytes() < bytes * 0.8);
  CHECK(script.builds == builds);
  const SeekPool::Totals totals = script.pool.totals();
  CHECK(totals.wasted > 0.02);
  CHECK(totals.wasted_in_twice < totals.wasted / 4);
}

TEST_CASE("A seek filter goes once the seeks have stopped", "[seeks]") {
  ScriptedSeeks script;
  script.Seek(20'000);
  REQUIRE(script.filter_bytes() > 0);
  script.UseOtherBlocks(1000);
  CHECK(script.filter_bytes() == 0);
}

TEST_CASE("Seek filters come down to a lower limit, whatever they save",
          "[seeks]") {
  ScriptedSeeks script;
  script.Seek(20'000);
  script.prices.most_bytes = script.pool.bytes() * 2 / 3;
  script.Seek(20'000);
  CHECK(script.pool.bytes() <= script.prices.most_bytes);
}

}  // namespace
}  // namespace bloomline::internal
