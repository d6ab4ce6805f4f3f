#include <utility>

#include "support.h"
#include "support/failing_new.h"

namespace bloomline::test {
namespace {

// Lets `allowed` allocations succeed and the next fail. Returns whether one
// did.
template <typename Work>
bool FailAllocation(int allowed, Work work) {
  allocations_left = allowed;
  work();
  return std::exchange(allocations_left, -1) < 0;
}

// Enough keys for the builder to reorganise its store, with repeats that make a
// compact build start over.
Hashes HashesForAllocationTests() {
  Hashes hashes = RandomHashes(34'000);
  for (size_t i = 0; i < 100; ++i) hashes.push_back(hashes[i]);
  return hashes;
}

TEST_CASE("If storing a key fails, the builder fails until it is reset") {
  const Sizing sizing = AtRate(EachLayout(), 0.01);
  const bool batched = GENERATE(false, true);
  const Hashes hashes = HashesForAllocationTests();
  const std::string sound = Build(sizing, hashes);
  Builder builder(sizing);
  for (int allowed = 0;; ++allowed) {
    CAPTURE(allowed);
    const bool failed = FailAllocation(allowed, [&] {
      if (batched) return builder.AddHashBatch(hashes.data(), hashes.size());
      for (uint64_t hash : hashes) builder.AddHash(hash);
    });
    if (!failed) {
      CHECK(allowed > 10);
      break;
    }
    builder.Add("a later key must not clear the error");
    std::string block = "untouched";
    size_t size = 0;
    REQUIRE(builder.status().code() == Status::Code::kOutOfMemory);
    REQUIRE(builder.Prepare(&size).code() == Status::Code::kOutOfMemory);
    REQUIRE(builder.Finish(&block).code() == Status::Code::kOutOfMemory);
    REQUIRE(block == "untouched");
    builder.Reset();
    REQUIRE_OK(builder.status());
  }
  CHECK(Same(Finish(builder), sound));
}

TEST_CASE("If an allocation fails in Finish, a second try gives the block") {
  const Sizing sizing = AtRate(EachLayout(), 0.01);
  const Hashes hashes =
      GENERATE(false, true) ? HashesForAllocationTests() : Hashes();
  const std::string sound = Build(sizing, hashes);
  bool failed = true;
  for (int allowed = 0; failed; ++allowed) {
    CAPTURE(allowed);
    Builder builder(sizing);
    builder.AddHashBatch(hashes.data(), hashes.size());
    std::string block;
    Status status;
    failed = FailAllocation(allowed, [&] { status = builder.Finish(&block); });
    REQUIRE((failed || allowed > 0));
    REQUIRE(status.code() ==
            (failed ? Status::Code::kOutOfMemory : Status::Code::kOk));
    if (failed) REQUIRE_OK(builder.Finish(&block));
    REQUIRE(Same(block, sound));
  }
}

TEST_CASE("Sizing, opening and probing allocate nothing") {
  const Layout layout = EachLayout();
  const std::string block = Build(AtRate(layout, 0.01), RandomHashes(1000));
  const uint64_t hash = RandomHashes(1)[0];
  bool found = false;
  CHECK_FALSE(FailAllocation(0, [&] {
    Sizing sizing;
    Reader reader;
    if (!Sizing::ForRate(layout, 0.01, &sizing).ok()) return;
    if (!Reader::Open(block, &reader).ok()) return;
    if (reader.Info().size > sizing.EstimateBytes(1000)) return;
    reader.MayContainHashBatch(&hash, 1, &found);
  }));
  CHECK(found);
}

}  // namespace
}  // namespace bloomline::test
