// The part of a budget that decides sizes, without RocksDB.

#include "memory/filter_pool.h"

#include <atomic>
#include <cmath>
#include <deque>
#include <thread>
#include <utility>

#include "bloomline/builder.h"
#include "bloomline/hash.h"
#include "support/catch.h"

namespace bloomline::internal {
namespace {

// Filters of the same keys, and lookups that reload them when the pool asks.
class Shelf {
 public:
  static constexpr uint32_t kKeys = 10'000;
  static constexpr FileCount kFile = {kKeys, /*bookkeeping_bytes=*/280};

  explicit Shelf(const Allowance& allowance) : pool(allowance) {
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
      pool.CountFile(group_, {}, kFile);
      if (replaces_files) pool.ExpectReplacement(group_, kFile, now);
      REQUIRE(LoadIfWanted(filters.emplace_back(group_)));
    }
  }

  void RemoveFirst() {
    pool.Remove(filters.front());
    filters.pop_front();
    pool.CountFile(group_, kFile, {});
  }

  bool LoadIfWanted(PooledFilter& filter) {
    if (!filter.StartLoad()) return false;
    const bool is_loaded = pool.Load(filter, block_, kKeys);
    filter.EndLoad();
    return is_loaded;
  }

  // One lookup of an absent key, which does no upkeep. True if it is wasted.
  bool Probe(PooledFilter& filter) {
    const uint64_t hash = HashOf(++absent_key_);
    Prober& prober = *Prober::OfThisThread();
    double rate = 1;
    const bool is_wasted = filter.MayContainHash(hash, prober, &rate);
    prober.NoteHash(hash);
    pool.CountProbes(prober, 1);
    return is_wasted;
  }

  // Each lookup misses one filter. Returns the wasted reads.
  template <typename Choose>
  int Miss(int lookups, const Choose& choose) {
    int wasted_reads = 0;
    for (int i = 0; i < lookups; ++i) {
      if (pool.is_due()) pool.Step(now);
      reloads += LoadIfWanted(filters[choose(i)]);
      wasted_reads += Probe(filters[choose(i)]);
    }
    return wasted_reads;
  }

  double BitsOf(size_t filter) const {
    return 8 * pool.FiguresOf(filters[filter], /*base=*/0).bytes / kKeys;
  }
  double ShareOfLimit() const {
    const FilterPool::Totals totals = pool.totals();
    REQUIRE(static_cast<int64_t>(totals.used) == bytes_);
    return static_cast<double>(totals.used) / static_cast<double>(totals.limit);
  }

  FilterPool pool;
  std::deque<PooledFilter> filters;
  Time now;
  int reloads = 0;

 private:
  std::string block_;
  std::atomic<int64_t> bytes_{0};
  FilterGroup group_{bytes_};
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
  shelf.now += std::chrono::milliseconds(999);
  shelf.Miss(2000, [](int i) { return i % 20; });
  CHECK(shelf.ShareOfLimit() > 1.1);
  shelf.now += std::chrono::milliseconds(1);
  shelf.Miss(2000, [](int i) { return i % 20; });
  CHECK(shelf.ShareOfLimit() <= 1);
}

TEST_CASE(
    "One lookup at a time reads a filter, and a failed read is not lost") {
  Shelf shelf(InBits(6));
  shelf.Add(1);
  PooledFilter& filter = shelf.filters[0];
  CHECK_FALSE(filter.StartLoad());
  filter.WantLoad();
  CHECK(filter.wants_load());
  CHECK(filter.StartLoad());

  filter.WantLoad();
  CHECK_FALSE(filter.StartLoad());
  CHECK(filter.has_copy());
  filter.EndLoad();
  CHECK_FALSE(filter.wants_load());
  filter.WantLoad();
  CHECK(filter.StartLoad());
  filter.EndLoad();
}

TEST_CASE("A pass over many filters takes many steps") {
  Shelf shelf(InBits(6));
  shelf.Add(100);
  shelf.pool.RequestPass();
  for (const bool ends_pass : {false, false, false, true, false}) {
    CHECK(shelf.pool.Step(shelf.now) == ends_pass);
  }
}

TEST_CASE("Room is made before a reload, which then shrinks next to nothing") {
  Shelf shelf(InBits(3));
  shelf.Add(8);
  PooledFilter& hot = shelf.filters[0];
  const double bits = shelf.BitsOf(0);
  for (int i = 0; i < 10'000 && !hot.wants_load(); ++i) {
    shelf.Probe(hot);
    if (shelf.pool.is_due()) shelf.pool.Step(shelf.now);
  }
  REQUIRE(hot.wants_load());
  CHECK(shelf.BitsOf(0) == bits);
  CHECK(shelf.ShareOfLimit() < 0.9);

  const auto bits_of_others = [&] {
    double sum = 0;
    for (size_t i = 1; i < 8; ++i) sum += shelf.BitsOf(i);
    return sum;
  };
  const double before = bits_of_others();
  REQUIRE(shelf.LoadIfWanted(hot));
  CHECK(shelf.BitsOf(0) > bits + 3);
  CHECK(bits_of_others() > before - 1.1);
  CHECK(shelf.ShareOfLimit() <= 1);
}

TEST_CASE("No probe loses a key while filters are resized") {
  Shelf shelf(InBits(2));
  shelf.Add(4);
  std::atomic<bool> is_done{false};
  int lost = 0;
  std::thread reader([&] {
    for (uint32_t key = 0; !is_done; key = (key + 1) % Shelf::kKeys) {
      double rate = 1;
      lost += !shelf.filters[key % 4].MayContainHash(
          Shelf::HashOf(key), *Prober::OfThisThread(), &rate);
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
