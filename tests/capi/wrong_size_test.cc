// Blocks, buffers and structs that are damaged or have the wrong size.

#include <cstddef>

#include "support.h"

namespace bloomline {
namespace {

TEST_CASE("A block that does not open leaves a reader that answers maybe") {
  const std::string block = BuildCBlock(
      GENERATE(BLOOMLINE_LAYOUT_BLOOM, BLOOMLINE_LAYOUT_COMPACT), CKeys(1000));
  const auto open = [&block](const std::string& bytes, uint32_t transform = 0) {
    bloomline_reader reader;
    bloomline_reader_open(block.data(), block.size(), 0, &reader, nullptr);
    const char* why = "ok";
    const int32_t code = bloomline_reader_open(bytes.data(), bytes.size(),
                                               transform, &reader, &why);
    CHECK(std::string(why) != "ok");
    CHECK(bloomline_reader_may_contain(&reader, "absent", 6));
    return code;
  };
  CHECK(open("") == BLOOMLINE_UNKNOWN_FORMAT);
  CHECK(open(block.substr(0, block.size() - 1)) == BLOOMLINE_UNKNOWN_FORMAT);
  CHECK(open(block.substr(64)) == BLOOMLINE_CORRUPTION);
  CHECK(open(std::string(64, '\0') + block) == BLOOMLINE_CORRUPTION);
  CHECK(open(block, /*transform=*/1) == BLOOMLINE_TRANSFORM_MISMATCH);

  const size_t footer_size = bloomline_sizing_estimate_bytes(nullptr, 0);
  for (size_t back = 1; back <= footer_size; ++back) {
    std::string damaged = block;
    damaged[block.size() - back] ^= 0x10;
    const int32_t code = open(damaged);
    CHECK((code == BLOOMLINE_UNKNOWN_FORMAT || code == BLOOMLINE_CORRUPTION ||
           code == BLOOMLINE_UNSUPPORTED));
  }
}

TEST_CASE("A zeroed reader has no block") {
  const bloomline_reader reader = {};
  const uint64_t hash = 1;
  bool answer = false;
  CHECK(bloomline_reader_may_contain(&reader, "k", 1));
  CHECK(bloomline_reader_may_contain_hash(&reader, hash));
  CHECK(bloomline_reader_may_contain_hash_batch(&reader, &hash, 1, &answer) ==
        BLOOMLINE_OK);
  CHECK(answer);
  bloomline_block_info info;
  bloomline_block_info_init(&info, sizeof info);
  CHECK(bloomline_reader_get_info(&reader, &info, nullptr) == BLOOMLINE_OK);
  CHECK(info.format_version == 0);
}

TEST_CASE("A short buffer is left alone, and the keys are kept") {
  const int32_t layout =
      GENERATE(BLOOMLINE_LAYOUT_BLOOM, BLOOMLINE_LAYOUT_COMPACT);
  const CKeys keys(1000);
  const std::string expected = BuildCBlock(layout, keys);
  const CBuilder builder = NewCBuilder(layout);
  keys.AddTo(builder.get());
  std::string buffer(expected.size() - 1, 'x');
  size_t size = 0;
  CHECK(bloomline_builder_finish(builder.get(), buffer.data(), buffer.size(),
                                 &size, nullptr) == BLOOMLINE_BUFFER_TOO_SMALL);
  CHECK(size == expected.size());
  CHECK(buffer.find_first_not_of('x') == std::string::npos);
  CHECK((FinishCBlock(builder) == expected));
}

TEST_CASE("Block information takes a longer struct, but not a shorter one") {
  const bloomline_reader reader = {};
  struct {
    bloomline_block_info known;
    uint64_t later_field;
  } longer = {{}, 7};
  bloomline_block_info* info = &longer.known;
  CHECK(bloomline_reader_get_info(&reader, info, nullptr) ==
        BLOOMLINE_INVALID_ARGUMENT);
  bloomline_block_info_init(info, offsetof(bloomline_block_info, size));
  CHECK(bloomline_reader_get_info(&reader, info, nullptr) ==
        BLOOMLINE_INVALID_ARGUMENT);
  bloomline_block_info_init(info, sizeof longer);
  CHECK(bloomline_reader_get_info(&reader, info, nullptr) == BLOOMLINE_OK);
  CHECK(info->struct_size == sizeof longer);
  CHECK(longer.later_field == 0);
}

}  // namespace
}  // namespace bloomline
