// The C calls give what the C++ ones do.

#include <array>
#include <utility>

#include "bloomline/budget.h"
#include "bloomline/builder.h"
#include "bloomline/reader.h"
#include "bloomline/version.h"
#include "support.h"

namespace bloomline {
namespace {

void RequireSame(const bloomline_sizing* c, const Sizing& cpp) {
  CHECK(bloomline_sizing_layout(c) == static_cast<int32_t>(cpp.layout()));
  CHECK(bloomline_sizing_rate(c) == cpp.rate());
  CHECK(bloomline_sizing_bits_per_key(c) == cpp.bits_per_key());
  CHECK(bloomline_sizing_estimate_bytes(c, 5000) == cpp.EstimateBytes(5000));
  CHECK(bloomline_sizing_estimate_keys(c, 4096) == cpp.EstimateKeys(4096));
}

TEST_CASE("The header and both APIs name one release") {
  CHECK(std::string(bloomline_version()) == Version());
  CHECK(std::to_string(BLOOMLINE_VERSION_MAJOR) + "." +
            std::to_string(BLOOMLINE_VERSION_MINOR) + "." +
            std::to_string(BLOOMLINE_VERSION_PATCH) ==
        Version());
  CHECK(bloomline_format_version() == kFormatVersion);
  CHECK(std::string(bloomline_instruction_set()) == InstructionSet());
}

TEST_CASE("A C sizing is the C++ one") {
  const Layout layout = GENERATE(Layout::kBloom, Layout::kCompact);
  bloomline_sizing c = {};
  Sizing cpp;
  RequireSame(&c, cpp);
  RequireSame(nullptr, cpp);

  REQUIRE_OK(Sizing::ForBitsPerKey(layout, 12.5, &cpp));
  REQUIRE(bloomline_sizing_for_bits_per_key(static_cast<int32_t>(layout), 12.5,
                                            &c, nullptr) == BLOOMLINE_OK);
  RequireSame(&c, cpp);

  REQUIRE_OK(Sizing::ForRate(layout, 0.01, &cpp));
  c = OnePercent(static_cast<int32_t>(layout));
  RequireSame(&c, cpp);

  const bool last = GENERATE(false, true);
  REQUIRE(bloomline_sizing_for_run(
              &c, last ? BLOOMLINE_RUN_LAST : BLOOMLINE_RUN_UPPER, &c,
              nullptr) == BLOOMLINE_OK);
  RequireSame(&c, cpp.ForRun(last ? SortedRun::kLast : SortedRun::kUpper));
}

TEST_CASE("A budget in C is the C++ one") {
  const uint64_t keys[] = {90'000, 10'000};
  const double misses[] = {3, 40};
  const TableLoad tables[] = {{keys[0], misses[0]}, {keys[1], misses[1]}};
  bloomline_sizing c[2] = {};
  Sizing cpp[2];
  CHECK(bloomline_allocate_budget(keys, nullptr, 2, 60'000, 2, c, nullptr) ==
        BLOOMLINE_INVALID_ARGUMENT);
  CHECK(bloomline_allocate_budget(keys, misses, 2, 20'000, 2, c, nullptr) ==
        BLOOMLINE_LIMIT_EXCEEDED);
  RequireSame(&c[0], cpp[0]);

  REQUIRE(bloomline_allocate_budget(keys, misses, 2, 60'000, 2, c, nullptr) ==
          BLOOMLINE_OK);
  REQUIRE_OK(AllocateBudget(tables, 2, 60'000, 2, cpp));
  RequireSame(&c[0], cpp[0]);
  RequireSame(&c[1], cpp[1]);
}

TEST_CASE("Thinning in C writes the block that C++ writes") {
  Sizing wide;
  REQUIRE_OK(Sizing::ForBitsPerKey(Layout::kCompact, 16, &wide));
  Builder builder(wide);
  for (int key = 0; key < 3000; ++key) builder.Add(std::to_string(key));
  std::string stored;
  REQUIRE_OK(builder.Finish(&stored));

  std::string c(1500, '\0');
  std::string cpp = c;
  size_t c_size = 0;
  size_t cpp_size = 0;
  CHECK(bloomline_thin_block(stored.data(), stored.size(), nullptr, 1500,
                             &c_size, nullptr) == BLOOMLINE_INVALID_ARGUMENT);
  CHECK(bloomline_thin_block(stored.data(), stored.size(), nullptr, 0, &c_size,
                             nullptr) == BLOOMLINE_BUFFER_TOO_SMALL);
  REQUIRE(bloomline_thin_block(stored.data(), stored.size(), c.data(), c.size(),
                               &c_size, nullptr) == BLOOMLINE_OK);
  REQUIRE_OK(ThinBlock(stored, cpp.data(), cpp.size(), &cpp_size));
  CHECK(c_size == cpp_size);
  CHECK((c == cpp));
}

TEST_CASE("Each way to add in C writes the block that C++ writes") {
  const Layout layout = GENERATE(Layout::kBloom, Layout::kCompact);
  const size_t count = GENERATE(0, 1, 128, 129, 3000);
  const CKeys keys(count);
  Sizing sizing;
  REQUIRE_OK(Sizing::ForRate(layout, 0.01, &sizing));
  Builder cpp(sizing, /*key_transform=*/7);
  for (const std::string& key : keys.strings) cpp.Add(key);
  std::string expected;
  REQUIRE_OK(cpp.Finish(&expected));

  const CBuilder c = NewCBuilder(static_cast<int32_t>(layout), 7);
  for (size_t i = 0; i < count; ++i) {
    bloomline_builder_add(c.get(), keys.pointers[i], keys.sizes[i]);
  }
  CHECK(bloomline_builder_key_count(c.get()) == count);
  CHECK((FinishCBlock(c) == expected));
  for (uint64_t hash : keys.hashes) bloomline_builder_add_hash(c.get(), hash);
  CHECK((FinishCBlock(c) == expected));
  keys.AddTo(c.get());
  CHECK((FinishCBlock(c) == expected));
  bloomline_builder_add_hash_batch(c.get(), keys.hashes.data(), count);
  CHECK((FinishCBlock(c) == expected));
}

TEST_CASE("Each C probe answers as C++ does, through a copy of the reader") {
  const int32_t layout =
      GENERATE(BLOOMLINE_LAYOUT_BLOOM, BLOOMLINE_LAYOUT_COMPACT);
  const std::string block = BuildCBlock(layout, CKeys(2000));
  Reader cpp;
  REQUIRE_OK(Reader::Open(block, &cpp));
  bloomline_reader original;
  REQUIRE(bloomline_reader_open(block.data(), block.size(), 0, &original,
                                nullptr) == BLOOMLINE_OK);
  const bloomline_reader c = std::exchange(original, {});

  constexpr size_t kCount = 4001;
  const CKeys keys(kCount);
  std::array<bool, kCount> expected, by_key, by_hash;
  for (size_t i = 0; i < kCount; ++i) {
    expected[i] = cpp.MayContain(keys.strings[i]);
    by_key[i] =
        bloomline_reader_may_contain(&c, keys.pointers[i], keys.sizes[i]);
    by_hash[i] = bloomline_reader_may_contain_hash(&c, keys.hashes[i]);
  }
  CHECK((by_key == expected && by_hash == expected));

  by_key = by_hash = {};
  CHECK(bloomline_reader_may_contain_batch(&c, keys.pointers.data(),
                                           keys.sizes.data(), kCount,
                                           by_key.data()) == BLOOMLINE_OK);
  CHECK(bloomline_reader_may_contain_hash_batch(
            &c, keys.hashes.data(), kCount, by_hash.data()) == BLOOMLINE_OK);
  CHECK((by_key == expected && by_hash == expected));

  bloomline_block_info info;
  bloomline_block_info_init(&info, sizeof info);
  REQUIRE(bloomline_reader_get_info(&c, &info, nullptr) == BLOOMLINE_OK);
  CHECK(info.format_version == kFormatVersion);
  CHECK(info.layout == layout);
  CHECK(info.key_count == 2000);
  CHECK(info.size == block.size());
  CHECK(info.expected_rate == cpp.Info().expected_rate);
}

}  // namespace
}  // namespace bloomline
