// Scripts of events for an arbiter, with a made-up cache and clock.

#include "memory/arbiter.h"

#include <chrono>
#include <memory>

#include "support/catch.h"

namespace bloomline::internal {
namespace {

using std::chrono::seconds;

struct ScriptedCache {
  Time now = Time() + seconds(1000);
  std::chrono::microseconds time_to_measure{10};
  uint64_t capacity = 64'000;
  uint64_t pinned_by_others = 0;
  bool is_strict = false;

  int measurements = 0;
  uint64_t reserved = 0;
};

class ScriptedSpace final : public CacheSpace {
 public:
  explicit ScriptedSpace(ScriptedCache& cache) : cache_(cache) {}

  uint64_t Capacity() const override { return cache_.capacity; }
  bool IsStrict() const override { return cache_.is_strict; }
  uint64_t PinnedByOthers() const override {
    ++cache_.measurements;
    cache_.now += cache_.time_to_measure;
    return cache_.pinned_by_others;
  }
  void Reserve(uint64_t bytes) noexcept override { cache_.reserved = bytes; }
  uint64_t OverheadOf(uint64_t /*bytes*/) const override { return 0; }
  void RenewReservation() noexcept override {}
  void SetPinLimits(uint64_t /*index_bytes*/,
                    uint64_t /*all_bytes*/) noexcept override {}

 private:
  ScriptedCache& cache_;
};

std::unique_ptr<Arbiter> NewArbiter(ScriptedCache& cache) {
  return std::make_unique<Arbiter>(std::make_unique<ScriptedSpace>(cache),
                                   [&cache] { return cache.now; });
}

// A budget of 1 MiB, of which a file's bookkeeping takes `bytes`.
class Tenant {
 public:
  Tenant(Arbiter& arbiter, uint64_t bytes, bool is_charged = true)
      : arbiter_(arbiter),
        account_(arbiter.Join(std::make_shared<FilterPool>(kAllowance),
                              kAllowance, is_charged)),
        file_{1, bytes} {
    account_.pool->CountFile(group_, {}, file_);
    arbiter.Step();
  }
  ~Tenant() {
    account_.pool->CountFile(group_, file_, {});
    arbiter_.Leave(account_);
  }

  uint64_t limit() const { return account_.pool->totals().limit; }

 private:
  static constexpr Allowance kAllowance = {0, 1 << 20, std::nullopt};

  Arbiter& arbiter_;
  Arbiter::Account& account_;
  FilterGroup group_{account_.bytes};
  const FileCount file_;
};

TEST_CASE("A budget's ceiling follows the cache, and its charge ends with it") {
  ScriptedCache cache;
  const auto arbiter = NewArbiter(cache);
  {
    const Tenant tenant(*arbiter, 10'000);
    CHECK(tenant.limit() == 48'000);
    CHECK(cache.reserved == 10'000);

    cache.is_strict = true;
    arbiter->Step();
    CHECK(tenant.limit() == 32'000);

    cache.capacity = 16'000;
    arbiter->Step();
    CHECK(tenant.limit() == 8000);
    CHECK(cache.reserved == 8000);
  }
  CHECK(cache.reserved == 0);
}

TEST_CASE("Filters beside the cache have no ceiling, and no charge") {
  ScriptedCache cache;
  const auto arbiter = NewArbiter(cache);
  const Tenant tenant(*arbiter, 10'000, /*is_charged=*/false);
  CHECK(tenant.limit() == 1 << 20);
  CHECK(cache.reserved == 0);
}

TEST_CASE("Two budgets in one cache share one ceiling") {
  ScriptedCache cache;
  const auto arbiter = NewArbiter(cache);
  const Tenant large(*arbiter, 30'000);
  const Tenant small(*arbiter, 10'000);
  CHECK(large.limit() == 38'000);
  CHECK(small.limit() == 24'000);
  CHECK(cache.reserved == 40'000);

  const Tenant third(*arbiter, 10'000);
  CHECK(large.limit() == 16'000);
  CHECK(third.limit() == 16'000);
  CHECK(cache.reserved == 48'000);
}

TEST_CASE("The pins of others take room at once, and give it back slowly") {
  ScriptedCache cache;
  const auto arbiter = NewArbiter(cache);
  const Tenant tenant(*arbiter, 1000);
  cache.pinned_by_others = 32'000;
  cache.now += seconds(1);
  arbiter->Step();
  CHECK(tenant.limit() == 24'000);

  cache.pinned_by_others = 0;
  cache.now += seconds(30) - cache.time_to_measure;
  arbiter->Step();
  CHECK(tenant.limit() == 36'000);

  // Filters keep a sixteenth of the cache, less the guard.
  cache.pinned_by_others = 1 << 20;
  cache.now += seconds(1);
  arbiter->Step();
  CHECK(tenant.limit() == 3000);
}

TEST_CASE("No lookup measures the pins of a cache that is slow to tell") {
  ScriptedCache cache;
  cache.time_to_measure = std::chrono::milliseconds(10);
  const auto arbiter = NewArbiter(cache);
  const Tenant tenant(*arbiter, 1000);
  REQUIRE(cache.measurements == 1);

  cache.now += seconds(100);
  arbiter->Step();
  CHECK(cache.measurements == 1);

  // A flush does, but then it rests for 100 times as long.
  arbiter->MeasurePins();
  CHECK(cache.measurements == 2);
  cache.now += std::chrono::milliseconds(989);
  arbiter->MeasurePins();
  CHECK(cache.measurements == 2);
  cache.now += std::chrono::milliseconds(1);
  arbiter->MeasurePins();
  CHECK(cache.measurements == 3);
}

}  // namespace
}  // namespace bloomline::internal
