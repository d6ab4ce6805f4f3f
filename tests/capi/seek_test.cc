#include "bloomline/seek.h"

#include "support.h"
#include "support/failing_new.h"

namespace bloomline {
namespace {

constexpr const char* kFruit[] = {"apple", "melon", "plum"};
constexpr size_t kFruitSizes[] = {5, 5, 4};

TEST_CASE("C builds, asks and thins a seek filter") {
  bloomline_seek_filter* full = nullptr;
  bloomline_seek_filter* thin = nullptr;
  REQUIRE(bloomline_seek_filter_build(kFruit, kFruitSizes, 3, 12, &full,
                                      nullptr) == BLOOMLINE_OK);
  REQUIRE(bloomline_seek_filter_thin(full, 4, &thin, nullptr) == BLOOMLINE_OK);
  CHECK(bloomline_seek_filter_precision(full) == 12);
  CHECK(bloomline_seek_filter_precision(thin) == 4);
  for (bloomline_seek_filter* filter : {full, thin}) {
    char bound[8];
    size_t size = 0;
    const auto ask = [&](std::string_view target) {
      return bloomline_seek_filter_lower_bound(
          filter, target.data(), target.size(), bound, sizeof(bound), &size);
    };
    CHECK(ask("cherry") == BLOOMLINE_SEEK_ABOVE);
    CHECK(std::string(bound, size) > "cherry");
    CHECK(std::string(bound, size) <= "melon");
    CHECK(ask("melon") == BLOOMLINE_SEEK_UNKNOWN);
    CHECK(ask("walnut") == BLOOMLINE_SEEK_NONE);
    CHECK(bloomline_seek_filter_may_contain_range(filter, "c", 1, "n", 1));
    CHECK(!bloomline_seek_filter_may_contain_range(filter, "c", 1, "k", 1));
    CHECK(bloomline_seek_filter_memory_bytes(filter) > 0);

    CHECK(bloomline_seek_filter_lower_bound(filter, nullptr, 1, bound, 8,
                                            &size) == BLOOMLINE_SEEK_UNKNOWN);
    CHECK(bloomline_seek_filter_lower_bound(filter, "c", 1, nullptr, 8,
                                            &size) == BLOOMLINE_SEEK_UNKNOWN);
    CHECK(bloomline_seek_filter_lower_bound(filter, "c", 1, bound, 8,
                                            nullptr) == BLOOMLINE_SEEK_UNKNOWN);
    CHECK(bloomline_seek_filter_may_contain_range(filter, "c", 1, nullptr, 1));
    bloomline_seek_filter_destroy(filter);
  }
}

TEST_CASE("The seek filter's C calls refuse bad input") {
  bloomline_seek_filter* filter = nullptr;
  const char* const unsorted[] = {"melon", "apple"};
  const char* const missing[] = {"apple", nullptr};
  for (const char* const* keys : {unsorted, missing}) {
    CHECK(bloomline_seek_filter_build(keys, kFruitSizes, 2, 4, &filter,
                                      nullptr) == BLOOMLINE_INVALID_ARGUMENT);
  }
  CHECK(bloomline_seek_filter_build(nullptr, kFruitSizes, 2, 4, &filter,
                                    nullptr) == BLOOMLINE_INVALID_ARGUMENT);
  CHECK(bloomline_seek_filter_build(kFruit, kFruitSizes, 3, 49, &filter,
                                    nullptr) == BLOOMLINE_INVALID_ARGUMENT);
  CHECK(bloomline_seek_filter_build(kFruit, kFruitSizes, 3, 4, nullptr,
                                    nullptr) == BLOOMLINE_INVALID_ARGUMENT);
  CHECK(bloomline_seek_filter_thin(nullptr, 4, &filter, nullptr) ==
        BLOOMLINE_INVALID_ARGUMENT);
  CHECK(filter == nullptr);
  size_t size = 1;
  CHECK(bloomline_seek_filter_lower_bound(nullptr, "a", 1, nullptr, 0, &size) ==
        BLOOMLINE_SEEK_UNKNOWN);
  CHECK(size == 0);
  CHECK(bloomline_seek_filter_may_contain_range(nullptr, "a", 1, "b", 1));
  CHECK(bloomline_seek_filter_precision(nullptr) == 0);
  CHECK(bloomline_seek_filter_memory_bytes(nullptr) == 0);
  bloomline_seek_filter_destroy(nullptr);
}

TEST_CASE("C reports each failed allocation of a seek filter") {
  for (int allowed = 0;; ++allowed) {
    bloomline_seek_filter* filter = nullptr;
    allocations_left = allowed;
    const int32_t code = bloomline_seek_filter_build(kFruit, kFruitSizes, 3, 4,
                                                     &filter, nullptr);
    const bool failed = allocations_left < 0;
    allocations_left = -1;
    CHECK(code == (failed ? BLOOMLINE_OUT_OF_MEMORY : BLOOMLINE_OK));
    CHECK((filter == nullptr) == failed);
    bloomline_seek_filter_destroy(filter);
    if (!failed) break;
  }
}

}  // namespace
}  // namespace bloomline
