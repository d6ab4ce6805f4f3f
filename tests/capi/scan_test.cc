#include "bloomline/scan.h"

#include "support.h"

namespace bloomline {
namespace {

TEST_CASE("C writes and reads the scan filters that C++ does") {
  bloomline_scan_builder* builder = nullptr;
  REQUIRE(bloomline_scan_builder_create("lengths:2+3", &builder, nullptr) ==
          BLOOMLINE_OK);
  ScanBuilder twin("lengths:2+3");
  const CKeys keys(100);
  for (size_t i = 0; i < keys.sizes.size(); ++i) {
    CHECK(bloomline_scan_builder_add(builder, keys.pointers[i],
                                     keys.sizes[i]) == BLOOMLINE_OK);
    twin.Add(keys.strings[i]);
  }
  size_t size = 0;
  REQUIRE(bloomline_scan_builder_prepare(builder, &size, nullptr) ==
          BLOOMLINE_OK);
  std::string filter(size, '\0');
  REQUIRE(bloomline_scan_builder_finish(builder, filter.data(), size, &size,
                                        nullptr) == BLOOMLINE_OK);
  bloomline_scan_builder_destroy(builder);
  std::string expected;
  REQUIRE_OK(twin.Finish(&expected));
  CHECK(filter == expected);

  bloomline_scan_reader reader = {};
  CHECK(bloomline_scan_reader_may_contain_prefix(&reader, "xyz", 3));
  REQUIRE(bloomline_scan_reader_open(filter.data(), size, &reader, nullptr) ==
          BLOOMLINE_OK);
  CHECK(bloomline_scan_reader_may_contain_prefix(&reader, "50", 2));
  CHECK_FALSE(bloomline_scan_reader_may_contain_prefix(&reader, "xyz", 3));
  CHECK(bloomline_scan_reader_may_contain_range(&reader, nullptr, 0, "", 1));
  CHECK_FALSE(
      bloomline_scan_reader_may_contain_range(&reader, "xya", 3, "xyd", 3));

  CHECK(bloomline_scan_reader_may_contain_prefix(&reader, nullptr, 3));
  CHECK(bloomline_scan_reader_may_contain_range(&reader, "z", 1, nullptr, 1));
  CHECK(bloomline_scan_reader_may_contain_prefix(nullptr, "xyz", 3));
  CHECK(bloomline_scan_reader_open(filter.data() + 1, size - 1, &reader,
                                   nullptr) == BLOOMLINE_CORRUPTION);
  CHECK(bloomline_scan_reader_may_contain_prefix(&reader, "xyz", 3));
}

TEST_CASE("A scan builder in C refuses a bad rule, and a key that is NULL") {
  bloomline_scan_builder* builder = nullptr;
  const char* why = nullptr;
  CHECK(bloomline_scan_builder_create("lengths:2+1", &builder, &why) ==
        BLOOMLINE_INVALID_ARGUMENT);
  CHECK_THAT(why, HasSubstring("must rise"));
  CHECK(bloomline_scan_builder_create(nullptr, &builder, &why) ==
        BLOOMLINE_INVALID_ARGUMENT);
  CHECK(bloomline_scan_builder_add(builder, "a", 1) ==
        BLOOMLINE_INVALID_ARGUMENT);

  REQUIRE(bloomline_scan_builder_create("delimiter:/", &builder, &why) ==
          BLOOMLINE_OK);
  bloomline_scan_builder_add(builder, nullptr, 1);
  char buffer[200];
  size_t size = 0;
  CHECK(bloomline_scan_builder_finish(builder, buffer, sizeof(buffer), &size,
                                      &why) == BLOOMLINE_INVALID_ARGUMENT);
  CHECK_THAT(why, HasSubstring("NULL for its key"));
  bloomline_scan_builder_destroy(builder);
}

}  // namespace
}  // namespace bloomline
