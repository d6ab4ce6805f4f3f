// Exhausted memory gives a code, and reading needs none.

#include <utility>

#include "support.h"
#include "support/failing_new.h"

namespace bloomline {
namespace {

TEST_CASE("Whichever allocation fails, C gets a code or the whole block") {
  const int32_t layout =
      GENERATE(BLOOMLINE_LAYOUT_BLOOM, BLOOMLINE_LAYOUT_COMPACT);
  const CKeys keys(20000);
  const std::string expected = BuildCBlock(layout, keys);
  const bloomline_sizing sizing = OnePercent(layout);

  int failures = 0;
  for (int allowed = 0, left = -1; left < 0; ++allowed) {
    CAPTURE(allowed);
    std::string block(expected.size(), '\0');
    size_t size = 0;
    const char* why = nullptr;
    bloomline_builder* builder = nullptr;

    allocations_left = allowed;
    int32_t code = bloomline_builder_create(&sizing, 0, &builder, &why);
    if (code == BLOOMLINE_OK) {
      keys.AddTo(builder);  // A caller may ignore this code.
      code = bloomline_builder_finish(builder, block.data(), block.size(),
                                      &size, &why);
    }
    left = std::exchange(allocations_left, -1);

    const CBuilder owner(builder, bloomline_builder_destroy);
    if (code != BLOOMLINE_OK) {
      ++failures;
      REQUIRE(code == BLOOMLINE_OUT_OF_MEMORY);
      REQUIRE_THAT(why, HasSubstring("out of memory"));
      if (builder == nullptr) continue;
      bloomline_builder_reset(builder);
      keys.AddTo(builder);
      block = FinishCBlock(owner);
    }
    REQUIRE((block == expected));
  }
  CHECK(failures >= 3);
}

TEST_CASE("Sizing, opening and probing allocate nothing") {
  const int32_t layout =
      GENERATE(BLOOMLINE_LAYOUT_BLOOM, BLOOMLINE_LAYOUT_COMPACT);
  constexpr size_t kCount = 1000;
  const CKeys keys(kCount);
  const std::string block = BuildCBlock(layout, keys);
  bloomline_sizing sizing;
  bloomline_reader reader;
  bloomline_block_info info;
  bloomline_block_info_init(&info, sizeof info);
  bool answers[kCount];

  allocations_left = 0;
  const int32_t codes[] = {
      bloomline_sizing_for_rate(layout, 0.001, &sizing, nullptr),
      bloomline_reader_open(block.data(), block.size(), 0, &reader, nullptr),
      bloomline_reader_may_contain_batch(&reader, keys.pointers.data(),
                                         keys.sizes.data(), kCount, answers),
      bloomline_reader_get_info(&reader, &info, nullptr)};
  CHECK(std::exchange(allocations_left, -1) == 0);
  for (int32_t code : codes) CHECK(code == BLOOMLINE_OK);
}

}  // namespace
}  // namespace bloomline
