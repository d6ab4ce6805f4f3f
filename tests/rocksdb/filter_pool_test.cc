// The part of a budget that decides sizes, without RocksDB.

#include "memory/filter_pool.h"

#include <atomic>
#include <cmath>
#include <deque>
#include <set>
#include <thread>
#include <utility>

#include "bloomline/builder.h"
#include "bloomline/hash.h"
#include "support/catch.h"

namespace bloomline::internal {
namespace {

// Filters of the same keys, and an owner that reloads them at once.
class Shelf final : public FilterPool::Owner {
 public:
  static constexpr uint32_t kKeys = 10'000;
  static constexpr FileCount kFile = {kKeys, /*bookkeeping_bytes=*/280};

  explicit Shelf(const Allowance& allowance) : pool(allowance, *this) {
    Sizing sizing;
    REQUIRE_OK(Sizing::ForBitsPerKey(Layout::kCompact, 16, &sizing));
    Builder builder(sizing);
    for (uint32_t key = 0; key < kKeys; ++key) builder.AddHash(HashOf(key));
    REQUIRE_OK(builder.Finish(&block_));
  }
  ~Shelf() {
    while (!filters.empty()) RemoveFirst();
  }

  static uint64_t HashOf(uint64_t key) {
    return Hash({reinterpret_cast<const char*>(&key), sizeof(key)});
  }

  void Add(size_t count, bool replaces_files = false) {
    for (size_t i = 0; i < count; ++i) {
      pool.CountFile({}, kFile);
      if (replaces_files) pool.ExpectReplacement(kFile, cohort_);
      REQUIRE(pool.Load(filters.emplace_back(cohort_), block_, kKeys,
                        block_.size()));
    }
  }

  void RemoveFirst() {
    size_t stored_bytes = 0;
    pool.Remove(filters.front(), &stored_bytes);
    filters.pop_front();
    pool.CountFile(kFile, {});
  }

  // Each lookup misses one filter. Returns the wasted reads.
  template <typename Choose>
  int Miss(int lookups, const Choose& choose) {
    int wasted_reads = 0;
    for (int i = 0; i < lookups; ++i) {
      wasted_reads += filters[choose(i)].MayContainHash(HashOf(++absent_key_));
      if (!is_due_.exchange(false)) continue;
      pool.Rebalance();
      for (PooledFilter* filter : std::exchange(requested_, {})) {
        pool.Load(*filter, block_, kKeys, block_.size());
        ++reloads;
      }
    }
    return wasted_reads;
  }

  double BitsOf(size_t filter) const {
    return 8 * pool.FiguresOf(filters[filter]).bytes / kKeys;
  }
  double ShareOfLimit() const {
    const FilterPool::Totals totals = pool.totals();
    return static_cast<double>(totals.used) / static_cast<double>(totals.limit);
  }

  FilterPool pool;
  std::deque<PooledFilter> filters;
  int reloads = 0;

 private:
  void OnRebalanceDue() noexcept override { is_due_ = true; }
  uint64_t ReloadBytes(const PooledFilter& /*filter*/,
                       uint64_t stored_bytes) const noexcept override {
    return stored_bytes;
  }
  void OnReloadDue(PooledFilter& filter) override {
    requested_.insert(&filter);
  }
  void OnMemoryChange(PooledFilter& /*filter*/,
                      int64_t /*bytes*/) noexcept override {}

  std::string block_;
  Cohort cohort_{pool};
  std::atomic<bool> is_due_{false};
  std::set<PooledFilter*> requested_;
  uint64_t absent_key_ = kKeys;
};

Allowance InBits(double bits_per_key) {
  return {bits_per_key, 0, std::nullopt};
}

TEST_CASE("Without lookups, a pool shares its memory evenly") {
  const size_t count = GENERATE(1, 10, 150);
  Shelf shelf(
      GENERATE_COPY(InBits(6), Allowance{0, count * 7500, std::nullopt}));
  for (size_t i = 0; i < count; ++i) {
    shelf.Add(1);
    REQUIRE(shelf.ShareOfLimit() <= 1);
  }
  CHECK(shelf.ShareOfLimit() > 0.97);
  for (size_t i = 0; i < count; ++i)
    CHECK(shelf.BitsOf(i) == Approx(5.8).margin(1.5));
}

TEST_CASE("Sixteen times the misses earn a filter four more bits per key") {
  Shelf shelf(InBits(5));
  shelf.Add(8);
  shelf.Miss(200'000, [](int i) { return i % 23 < 16 ? 0 : i % 23 - 15; });
  CHECK(shelf.BitsOf(0) - shelf.BitsOf(5) == Approx(4.1).margin(1));
  CHECK(shelf.ShareOfLimit() == Approx(0.99).margin(0.01));

  // Once that is so, nothing is read again.
  shelf.reloads = 0;
  shelf.Miss(100'000, [](int i) { return i % 23 < 16 ? 0 : i % 23 - 15; });
  CHECK(shelf.reloads <= 4);
}

TEST_CASE(
    "An idle filter shrinks below one bit, and notices when it is asked") {
  Shelf shelf(InBits(1.5));
  shelf.Add(8);
  shelf.Miss(100'000, [](int /*i*/) { return 0; });
  CHECK(shelf.BitsOf(0) > 8);
  CHECK(shelf.BitsOf(7) < 1);
  shelf.Miss(20'000, [](int /*i*/) { return 7; });
  CHECK(shelf.Miss(10'000, [](int /*i*/) { return 7; }) < 1000);
}

TEST_CASE("A few misses at a time outweigh a long quiet past") {
  MissRate rate;
  rate.Add(/*absent=*/100, /*exposure=*/100'000, /*expected=*/1e-3, 1e6);
  for (int i = 0; i < 20; ++i) rate.Add(i % 2, 25, 1e-3, 1e6);
  CHECK(rate.Estimate(1e-3) > 0.01);
}

TEST_CASE("Reloads stay far below the wasted reads, however the misses swing") {
  Shelf shelf(InBits(2));
  shelf.Add(8);
  const int lookups_per_swing = GENERATE(10, 1000, 10'000);
  const int wasted_reads =
      shelf.Miss(100'000, [&](int i) { return i / lookups_per_swing % 8; });
  if (lookups_per_swing >= 1000) CHECK(shelf.reloads > 0);
  CHECK(shelf.reloads < wasted_reads / 3);
}

TEST_CASE("A compaction's output costs the other filters nothing") {
  Shelf shelf(Allowance{0, 20 * 7500, std::nullopt});
  shelf.Add(20);
  shelf.Miss(40'000, [](int i) { return i % 20; });
  const double bits = shelf.BitsOf(19);
  shelf.Add(4, /*replaces_files=*/true);
  CHECK(shelf.ShareOfLimit() <= 1.25);
  for (int i = 0; i < 4; ++i) shelf.RemoveFirst();
  CHECK(shelf.ShareOfLimit() <= 1.02);
  CHECK(shelf.BitsOf(15) >= bits - 0.55);
}

TEST_CASE("An overlap ends by its age, if the inputs stay open") {
  Shelf shelf(Allowance{0, 20 * 7500, std::nullopt});
  shelf.Add(20);
  shelf.Miss(40'000, [](int i) { return i % 20; });
  shelf.Add(4, /*replaces_files=*/true);
  shelf.pool.EndOverlap(/*least_age=*/std::chrono::hours(1));
  shelf.pool.Rebalance();
  CHECK(shelf.ShareOfLimit() > 1.1);
  shelf.pool.EndOverlap(/*least_age=*/{});
  shelf.pool.Rebalance();
  CHECK(shelf.ShareOfLimit() <= 1);
}

TEST_CASE("No probe loses a key while filters are resized") {
  Shelf shelf(InBits(2));
  shelf.Add(4);
  std::atomic<bool> is_done{false};
  int lost = 0;
  std::thread reader([&] {
    for (uint32_t key = 0; !is_done; key = (key + 1) % Shelf::kKeys) {
      lost += !shelf.filters[key % 4].MayContainHash(Shelf::HashOf(key));
    }
  });
  shelf.Miss(100'000, [](int i) { return i / 5000 % 4; });
  is_done = true;
  reader.join();
  CHECK(lost == 0);
  CHECK(shelf.reloads > 4);
}

}  // namespace
}  // namespace bloomline::internal
