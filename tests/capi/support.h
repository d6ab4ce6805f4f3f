#ifndef BLOOMLINE_TESTS_CAPI_SUPPORT_H_
#define BLOOMLINE_TESTS_CAPI_SUPPORT_H_

#include <memory>
#include <string>
#include <vector>

#include "bloomline/bloomline.h"
#include "support/catch.h"

namespace bloomline {

using CBuilder =
    std::unique_ptr<bloomline_builder, decltype(&bloomline_builder_destroy)>;

// Keys `first` to `first + count`, in each form that a C call takes. Key 0 is
// empty, and others hold a NUL.
struct CKeys {
  explicit CKeys(size_t count, size_t first = 0) {
    for (size_t i = first; i < first + count; ++i) {
      strings.push_back(i == 0 ? ""
                               : std::string(i % 50, '\0') + std::to_string(i));
    }
    for (const std::string& key : strings) {
      pointers.push_back(key.empty() ? nullptr : key.data());
      sizes.push_back(key.size());
      hashes.push_back(bloomline_hash(pointers.back(), key.size()));
    }
  }

  int32_t AddTo(bloomline_builder* builder) const {
    return bloomline_builder_add_batch(builder, pointers.data(), sizes.data(),
                                       sizes.size());
  }

  std::vector<std::string> strings;
  std::vector<const char*> pointers;
  std::vector<size_t> sizes;
  std::vector<uint64_t> hashes;
};

inline bloomline_sizing OnePercent(int32_t layout) {
  bloomline_sizing sizing;
  REQUIRE(bloomline_sizing_for_rate(layout, 0.01, &sizing, nullptr) ==
          BLOOMLINE_OK);
  return sizing;
}

inline CBuilder NewCBuilder(int32_t layout, uint32_t key_transform = 0) {
  const bloomline_sizing sizing = OnePercent(layout);
  bloomline_builder* builder = nullptr;
  REQUIRE(bloomline_builder_create(&sizing, key_transform, &builder, nullptr) ==
          BLOOMLINE_OK);
  return {builder, bloomline_builder_destroy};
}

inline std::string FinishCBlock(const CBuilder& builder) {
  size_t size = 0;
  REQUIRE(bloomline_builder_prepare(builder.get(), &size, nullptr) ==
          BLOOMLINE_OK);
  std::string block(size, '\0');
  REQUIRE(bloomline_builder_finish(builder.get(), block.data(), size, &size,
                                   nullptr) == BLOOMLINE_OK);
  REQUIRE(size == block.size());
  return block;
}

inline std::string BuildCBlock(int32_t layout, const CKeys& keys) {
  const CBuilder builder = NewCBuilder(layout);
  REQUIRE(keys.AddTo(builder.get()) == BLOOMLINE_OK);
  return FinishCBlock(builder);
}

}  // namespace bloomline

#endif  // BLOOMLINE_TESTS_CAPI_SUPPORT_H_
