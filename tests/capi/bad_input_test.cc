// Bad arguments give a code and a cause, and never lose a key.

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "support.h"

namespace bloomline {
namespace {

constexpr int32_t kInvalid = BLOOMLINE_INVALID_ARGUMENT;
constexpr int32_t kBloom = BLOOMLINE_LAYOUT_BLOOM;

TEST_CASE("Each code has a message of its own") {
  std::set<std::string> messages;
  for (int32_t code = -1; code <= BLOOMLINE_CONFLICT; ++code) {
    CHECK(messages.insert(bloomline_error_message(code)).second);
  }
}

TEST_CASE("A bad sizing is refused with its range, and changes nothing") {
  bloomline_sizing sizing = OnePercent(BLOOMLINE_LAYOUT_COMPACT);
  const char* why = nullptr;
  for (double bits : {0.0, 64.5, std::nan("")}) {
    CHECK(bloomline_sizing_for_bits_per_key(kBloom, bits, &sizing, &why) ==
          kInvalid);
    CHECK_THAT(why, HasSubstring("1 and 64"));
  }
  for (double rate : {0.0, 1.0, std::nan("")}) {
    CHECK(bloomline_sizing_for_rate(kBloom, rate, &sizing, &why) == kInvalid);
    CHECK_THAT(why, HasSubstring("1e-9 and 0.9"));
  }
  for (int32_t layout : {0, 3, 256 + kBloom}) {
    CHECK(bloomline_sizing_for_rate(layout, 0.01, &sizing, &why) == kInvalid);
    CHECK_THAT(why, HasSubstring("layout"));
  }
  CHECK(bloomline_sizing_for_run(nullptr, 2, &sizing, &why) == kInvalid);
  CHECK(bloomline_sizing_layout(&sizing) == BLOOMLINE_LAYOUT_COMPACT);
}

TEST_CASE("NULL for an object or a result is refused") {
  const CBuilder builder = NewCBuilder(kBloom);
  bloomline_reader reader = {};
  bloomline_block_info info;
  bloomline_block_info_init(&info, sizeof info);
  size_t size = 0;
  char buffer[256];

  CHECK(bloomline_sizing_for_bits_per_key(kBloom, 10, nullptr, nullptr) ==
        kInvalid);
  CHECK(bloomline_sizing_for_rate(kBloom, 0.01, nullptr, nullptr) == kInvalid);
  CHECK(bloomline_sizing_for_run(nullptr, BLOOMLINE_RUN_LAST, nullptr,
                                 nullptr) == kInvalid);
  CHECK(bloomline_builder_create(nullptr, 0, nullptr, nullptr) == kInvalid);
  CHECK(bloomline_builder_add(nullptr, "k", 1) == kInvalid);
  CHECK(bloomline_builder_add_hash(nullptr, 1) == kInvalid);
  CHECK(CKeys(2).AddTo(nullptr) == kInvalid);
  CHECK(bloomline_builder_add_hash_batch(nullptr, nullptr, 0) == kInvalid);
  CHECK(bloomline_builder_prepare(nullptr, &size, nullptr) == kInvalid);
  CHECK(bloomline_builder_prepare(builder.get(), nullptr, nullptr) == kInvalid);
  CHECK(bloomline_builder_finish(nullptr, buffer, 256, &size, nullptr) ==
        kInvalid);
  CHECK(bloomline_builder_finish(builder.get(), nullptr, 256, &size, nullptr) ==
        kInvalid);
  CHECK(bloomline_builder_finish(builder.get(), buffer, 256, nullptr,
                                 nullptr) == kInvalid);
  CHECK(bloomline_reader_open(nullptr, 256, 0, &reader, nullptr) == kInvalid);
  CHECK(bloomline_reader_open(buffer, 0, 0, nullptr, nullptr) == kInvalid);
  CHECK(bloomline_reader_get_info(nullptr, &info, nullptr) == kInvalid);
  CHECK(bloomline_reader_get_info(&reader, nullptr, nullptr) == kInvalid);

  CHECK(bloomline_builder_key_count(nullptr) == 0);
  CHECK(bloomline_hash(nullptr, 9) == bloomline_hash("", 0));
  bloomline_builder_reset(nullptr);
  bloomline_builder_destroy(nullptr);
  bloomline_block_info_init(nullptr, sizeof info);
}

TEST_CASE("After NULL for a key, no block is written until a reset") {
  const CBuilder owner = NewCBuilder(kBloom);
  bloomline_builder* builder = owner.get();
  CKeys keys(300);
  int32_t code = BLOOMLINE_OK;
  SECTION("one key") { code = bloomline_builder_add(builder, nullptr, 1); }
  SECTION("a key in a batch") {
    keys.pointers[200] = nullptr;
    code = keys.AddTo(builder);
  }
  SECTION("the keys") {
    code = bloomline_builder_add_batch(builder, nullptr, keys.sizes.data(), 2);
  }
  SECTION("the sizes") {
    code =
        bloomline_builder_add_batch(builder, keys.pointers.data(), nullptr, 2);
  }
  SECTION("the hashes") {
    code = bloomline_builder_add_hash_batch(builder, nullptr, 2);
  }
  CHECK(code == kInvalid);
  CHECK(bloomline_builder_add(builder, "k", 1) == kInvalid);
  char buffer[1024];
  size_t size = 0;
  const char* why = nullptr;
  CHECK(bloomline_builder_finish(builder, buffer, sizeof buffer, &size, &why) ==
        kInvalid);
  CHECK_THAT(why, HasSubstring("NULL"));

  bloomline_builder_reset(builder);
  CHECK((FinishCBlock(owner) == BuildCBlock(kBloom, CKeys(0))));
}

TEST_CASE("A probe that is given NULL answers maybe") {
  const std::string block = BuildCBlock(kBloom, CKeys(0));
  bloomline_reader empty;
  REQUIRE(bloomline_reader_open(block.data(), block.size(), 0, &empty,
                                nullptr) == BLOOMLINE_OK);
  CHECK_FALSE(bloomline_reader_may_contain(&empty, nullptr, 0));
  CHECK(bloomline_reader_may_contain(&empty, nullptr, 1));
  CHECK(bloomline_reader_may_contain(nullptr, "k", 1));
  CHECK(bloomline_reader_may_contain_hash(nullptr, 1));

  constexpr size_t kCount = 300;
  CKeys keys(kCount);
  std::array<bool, kCount> answers = {};
  const auto require_refusal = [&answers](int32_t code) {
    CHECK(code == kInvalid);
    CHECK(std::count(answers.begin(), answers.end(), false) == 0);
    answers = {};
  };
  const char* const* pointers = keys.pointers.data();
  const size_t* sizes = keys.sizes.data();
  bool* out = answers.data();
  const auto by_key = bloomline_reader_may_contain_batch;
  const auto by_hash = bloomline_reader_may_contain_hash_batch;
  require_refusal(by_key(nullptr, pointers, sizes, kCount, out));
  require_refusal(by_key(&empty, nullptr, sizes, kCount, out));
  require_refusal(by_key(&empty, pointers, nullptr, kCount, out));
  require_refusal(by_hash(nullptr, keys.hashes.data(), kCount, out));
  require_refusal(by_hash(&empty, nullptr, kCount, out));
  CHECK(by_key(&empty, pointers, sizes, kCount, nullptr) == kInvalid);
  CHECK(by_hash(&empty, keys.hashes.data(), kCount, nullptr) == kInvalid);
  CHECK(by_key(&empty, nullptr, nullptr, 0, nullptr) == BLOOMLINE_OK);
  keys.pointers[200] = nullptr;
  require_refusal(by_key(&empty, pointers, sizes, kCount, out));
}

}  // namespace
}  // namespace bloomline
