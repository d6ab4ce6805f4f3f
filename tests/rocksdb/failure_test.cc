// Builds that run out of memory, or whose memory is damaged.

#include <utility>

#include "bloomline/internal/stored_hashes.h"
#include "policy/bits_builder.h"
#include "support.h"
#include "support/failing_new.h"

namespace bloomline {
namespace {

TEST_CASE("Whichever allocation fails, no key is lost") {
  constexpr int kKeys = 1500;
  Filters filters(GENERATE("bloomline.bloom:10", "bloomline.compact:10",
                           "bloomline.auto:10,transform:ascii-lowercase"));
  filters.table.detect_filter_construct_corruption = true;
  const std::string sound = filters.Build(kKeys);

  uint64_t unfiltered = 0;
  for (int allowed = 0, left = -1; left < 0; ++allowed) {
    CAPTURE(allowed);
    std::unique_ptr<const char[]> owner;
    rocksdb::Slice block;
    rocksdb::Status status;

    allocations_left = allowed;
    const auto builder = filters.NewBuilder();
    if (builder != nullptr) {
      AddPresentKeys(*builder, kKeys);
      block = builder->Finish(&owner, &status);
      if (status.ok()) status = builder->MaybePostVerify(block);
    }
    left = std::exchange(allocations_left, -1);
    if (builder == nullptr) continue;  // The file gets no filter.

    REQUIRE_OK(status);
    REQUIRE(filters.CountMatches(block, PresentKey, kKeys) == kKeys);
    if (block != sound) {
      ++unfiltered;
      REQUIRE(Filters("bloomfilter:10").NewReader(block)->MayMatch("any"));
    }
    AddPresentKeys(*builder, kKeys);
    REQUIRE(FinishBlock(*builder) == sound);
  }
  CHECK(unfiltered > 0);
  CHECK(filters.Counters().at(0).failures == unfiltered);
}

TEST_CASE("A reader that cannot be allocated is null, which means maybe") {
  const Filters filters("bloomline.bloom:10");
  const std::string block =
      Filters(GENERATE("bloomline.bloom:10", "bloomfilter:10")).Build(10);
  allocations_left = 0;
  const auto reader = filters.NewReader(block);
  allocations_left = -1;
  CHECK(reader == nullptr);
}

TEST_CASE("detect_filter_construct_corruption notices damage") {
  Filters filters(GENERATE("bloomline.bloom:10", "bloomline.compact:10"));
  const bool detect = GENERATE(false, true);
  filters.table.detect_filter_construct_corruption = detect;
  const auto builder = filters.NewBuilder();
  AddPresentKeys(*builder, 1000);
  std::unique_ptr<const char[]> owner;
  rocksdb::Status status;

  SECTION("to a stored hash") {
    bool flipped = false;
    internal::StoredHashes::ForEachRun(
        static_cast<internal::BitsBuilder&>(*builder).TEST_builder(),
        [&flipped](const uint64_t* hashes, size_t /*count*/) {
          if (!std::exchange(flipped, true))
            *const_cast<uint64_t*>(hashes) ^= 4;
        });
    builder->Finish(&owner, &status);
  }
  SECTION("to the payload") {
    std::string block = builder->Finish(&owner).ToString();
    block.replace(64, 64, 64, '\0');
    status = builder->MaybePostVerify(block);
  }
  SECTION("to the footer") {
    std::string block = builder->Finish(&owner).ToString();
    block[block.size() - 10] ^= 1;
    status = builder->MaybePostVerify(block);
  }
  CHECK(status.IsCorruption() == detect);
  CHECK(status.ok() == !detect);

  AddPresentKeys(*builder, 500);
  CHECK(FinishBlock(*builder) == filters.Build(500));
}

}  // namespace
}  // namespace bloomline
