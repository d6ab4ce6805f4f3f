#include "bloomline/budget.h"

#include <random>
#include <vector>

#include "block/footer.h"
#include "bloomline/internal/allocation_rule.h"
#include "layouts/bloom/geometry.h"
#include "layouts/compact/model.h"
#include "support.h"

namespace bloomline::test {
namespace {

// The rule's constants describe the blocks that it sizes.
static_assert(internal::kBitsPerHalving == internal::compact::kColumnsPerKey);
static_assert(internal::kBlockFooterBits == 8 * internal::kFooterBytes);
static_assert(internal::kBlockLineBits == internal::bloom::kLineBits);

std::vector<Sizing> Allocate(const std::vector<TableLoad>& tables,
                             uint64_t bytes, double floor = 1) {
  std::vector<Sizing> sizings(tables.size());
  REQUIRE_OK(AllocateBudget(tables.data(), tables.size(), bytes, floor,
                            sizings.data()));
  return sizings;
}

TEST_CASE("A budget gives each table a rate of its keys over its misses") {
  const auto sizings =
      Allocate({{1'000'000, 1}, {100'000, 1}, {100'000, 4}}, 1'500'000);
  CHECK(sizings[0].rate() / sizings[1].rate() == Approx(10).epsilon(0.07));
  CHECK(sizings[1].rate() / sizings[2].rate() == Approx(4).epsilon(0.07));
}

TEST_CASE("A table without misses gets the floor, until the others have all") {
  const std::vector<TableLoad> tables = {{80'000, 0}, {80'000, 5}};
  CHECK(Allocate(tables, 100'000, 2.5)[0].bits_per_key() ==
        Approx(2.5).epsilon(0.01));
  const auto ample = Allocate(tables, 300'000);
  CHECK(ample[0].bits_per_key() == Approx(6).epsilon(0.01));
  CHECK(ample[1].bits_per_key() == Approx(24).epsilon(0.01));
  CHECK(Allocate({{80'000, 0}, {0, 0}}, 50'000)[0].bits_per_key() ==
        Approx(5).epsilon(0.01));
  CHECK(Allocate({}, 0).empty());
}

TEST_CASE("Real blocks fill a budget, and waste less than equal ones") {
  std::mt19937_64 random(GENERATE(range(0, 20)));
  std::vector<TableLoad> tables(2 + random() % 12);
  uint64_t keys = 0;
  for (TableLoad& table : tables) {
    table = {random() % 5000, std::exp2(static_cast<double>(random() % 12))};
    keys += table.keys;
  }
  const uint64_t bits_per_key = 2 + random() % 10;
  const uint64_t budget = keys * bits_per_key / 8 + 88 * tables.size();
  const std::vector<Sizing> sizings = Allocate(tables, budget);

  const double equal_rate =
      AtBits(Layout::kCompact, static_cast<double>(bits_per_key)).rate();
  uint64_t bytes = 0;
  double saved_reads = 0;
  for (size_t i = 0; i < tables.size(); ++i) {
    Builder builder(sizings[i]);
    for (uint64_t key = 0; key < tables[i].keys; ++key)
      builder.AddHash(random());
    bytes += Finish(builder).size();
    saved_reads += tables[i].misses * (equal_rate - sizings[i].rate());
  }
  CHECK(bytes <= budget);
  CHECK(bytes + 88 * tables.size() >= budget * 97 / 100);
  CHECK(saved_reads > 0);
}

TEST_CASE("A budget names what it cannot do, and changes no sizing") {
  Sizing sizing;
  const auto code_for = [&](TableLoad table, uint64_t bytes, double floor) {
    return AllocateBudget(&table, 1, bytes, floor, &sizing).code();
  };
  CHECK(code_for({8000, 1}, 2000, 2) == Status::Code::kLimitExceeded);
  CHECK(code_for({~uint64_t{0}, 1}, ~uint64_t{0}, 1) ==
        Status::Code::kLimitExceeded);
  for (const double misses : {-1.0, HUGE_VAL, std::nan("")}) {
    CHECK(code_for({8000, misses}, 9000, 1) == Status::Code::kInvalidArgument);
  }
  for (const double floor : {0.5, 25.0, std::nan("")}) {
    CHECK(code_for({8000, 1}, 9000, floor) == Status::Code::kInvalidArgument);
  }
  CHECK(sizing.rate() == Sizing().rate());
}

}  // namespace
}  // namespace bloomline::test
