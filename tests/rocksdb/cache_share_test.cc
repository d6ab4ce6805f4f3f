// How an automatic budget divides a cache, without RocksDB.

#include "memory/cache_share.h"

#include <random>

#include "bloomline/hash.h"
#include "support/catch.h"

namespace bloomline::internal {
namespace {

constexpr double kMiB = 1 << 20;
constexpr size_t kBlockBytes = 4096;

uint64_t BlockHash(uint64_t kind, uint64_t number) {
  const uint64_t words[] = {kind, number};
  return Hash({reinterpret_cast<const char*>(words), sizeof(words)});
}

// Each of `uses` reads one of 4 MiB of index blocks and one of `data_mib` of
// data blocks, at random.
BlockDemand DemandOf(uint64_t uses, uint64_t lookups, uint64_t data_mib) {
  BlockTraffic traffic;
  traffic.SetCapacity(16 << 20);
  std::mt19937_64 random(1);
  for (uint64_t i = 0; i < uses; ++i) {
    traffic.Note(BlockTraffic::kIndex, BlockHash(0, random() % 1024),
                 kBlockBytes);
    traffic.Note(BlockTraffic::kData, BlockHash(1, random() % (256 * data_mib)),
                 kBlockBytes);
  }
  return traffic.TakeDemand(lookups).value_or(BlockDemand());
}

// Ten million keys in one sorted run.
WasteCurve WasteOf(double misses_per_lookup) {
  WasteCurve::Builder curve;
  curve.Add({1e7, BonusFor(1e7, misses_per_lookup), 16});
  return curve.Finish(/*floor=*/0, /*fixed_bytes=*/0);
}

double SettledMiB(const WasteCurve& waste, const BlockDemand& demand,
                  double total_mib) {
  CacheRoom room = {total_mib * kMiB, total_mib * kMiB, total_mib * kMiB / 2};
  for (int step = 0; step < 20; ++step) {
    const auto next = NextFilterBytes(waste, demand, room);
    if (!next) return room.present / kMiB;
    room.present = *next;
  }
  FAIL("it swings");
  return 0;
}

TEST_CASE("A sample of blocks gives the reads at each size of cache") {
  const BlockDemand demand = DemandOf(100'000, 100'000, /*data_mib=*/8);
  // A block of 4 KiB counts as 1.125 reads.
  const auto misses_at = [&](double mib) {
    return demand.ReadsAt(mib * kMiB) / demand.data_blocks / 1.125;
  };
  CHECK(misses_at(0) == Approx(2).margin(0.2));
  CHECK(misses_at(4) == Approx(1).margin(0.15));
  CHECK(misses_at(8) == Approx(0.5).margin(0.15));
  CHECK(misses_at(14) < 0.05);
  // An index block is used twice as often as a data block, so it comes first.
  CHECK(demand.IndexBytesAt(6 * kMiB) / kMiB == Approx(4).margin(0.6));
}

TEST_CASE("A waste curve halves with each bit per key, up to the stored size") {
  const WasteCurve waste = WasteOf(2);
  CHECK(waste.At(0) == Approx(2).epsilon(0.1));
  CHECK(waste.At(1e7 * 8.2 / 8) == Approx(2.0 / 256).epsilon(0.05));
  CHECK(waste.most_bytes() == Approx(2e7));
  CHECK(waste.At(4e7) == waste.At(2e7));
}

TEST_CASE("Filters get more of a cache the more lookups miss") {
  const double for_hits =
      SettledMiB(WasteOf(0.05), DemandOf(100'000, 100'000, 1000), 6);
  const double for_misses =
      SettledMiB(WasteOf(1), DemandOf(100'000, 1'000'000, 1000), 6);
  CHECK(for_hits < 2.5);
  CHECK(for_misses > 4.5);
}

TEST_CASE("Filters leave room for a working set that just fits") {
  const double mib = SettledMiB(WasteOf(1), DemandOf(100'000, 100'000, 6), 14);
  CHECK(mib == Approx(3.5).margin(1));
}

TEST_CASE("The floor is the highest that costs under 1% of the reads") {
  const auto floor_at = [](uint64_t data_mib) {
    const CacheRoom room = {15 * kMiB, 15 * kMiB, kMiB};
    return AffordableFloor(WasteOf(1e-6), DemandOf(100'000, 100'000, data_mib),
                           room, /*present_floor=*/0);
  };
  // The cache holds next to none of that much data, with or without filters.
  CHECK(floor_at(100'000) >= 5);
  // Here each bit per key would take 6% of the data out of it.
  CHECK(floor_at(20) < 1);
}

}  // namespace
}  // namespace bloomline::internal
