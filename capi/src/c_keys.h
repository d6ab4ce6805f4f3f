#ifndef BLOOMLINE_CAPI_C_KEYS_H_
#define BLOOMLINE_CAPI_C_KEYS_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <new>
#include <string_view>

#include "bloomline/bloomline.h"

namespace bloomline::capi {

// True if the caller promised elements, but gave NULL.
inline bool IsMissing(const void* data, size_t count) {
  if (__builtin_expect(data != nullptr, 1)) return false;
  return count > 0;
}

inline std::string_view Bytes(const void* data, size_t size) {
  return {static_cast<const char*>(data), size};
}

inline bool IsAnyKeyMissing(const char* const* keys, const size_t* key_sizes,
                            size_t count) {
  if (IsMissing(keys, count) || IsMissing(key_sizes, count)) return true;
  // NULL minus one is negative. Testing that once lets the loop vectorise.
  intptr_t signs = 0;
#pragma GCC unroll 4
  for (size_t i = 0; i < count; ++i) {
    signs |= static_cast<intptr_t>(reinterpret_cast<uintptr_t>(keys[i]) - 1);
  }
  for (size_t i = 0; signs < 0 && i < count; ++i) {
    if (IsMissing(keys[i], key_sizes[i])) return true;
  }
  return false;
}

// Calls `visit(views, first, size)` for each stretch of a C batch, in order.
// Returns false, with no call, if anything is missing.
template <typename Visit>
bool VisitKeys(const char* const* keys, const size_t* key_sizes, size_t count,
               const Visit& visit) {
  if (IsAnyKeyMissing(keys, key_sizes, count)) return false;
  constexpr size_t kStretch = 128;
  // An array of views would be zeroed first, which a short batch would feel.
  alignas(std::string_view) std::byte room[kStretch * sizeof(std::string_view)];
  auto* const views = reinterpret_cast<std::string_view*>(room);
  for (size_t first = 0; first < count; first += kStretch) {
    const size_t size = std::min(kStretch, count - first);
    for (size_t i = 0; i < size; ++i) {
      new (views + i) std::string_view(keys[first + i], key_sizes[first + i]);
    }
    visit(views, first, size);
  }
  return true;
}

// Ends a batch probe that was given NULL. A caller who ignores the code must
// still lose no key.
inline int32_t RefuseBatch(size_t count, bool* answers) {
  if (answers != nullptr) std::fill_n(answers, count, true);
  return BLOOMLINE_INVALID_ARGUMENT;
}

}  // namespace bloomline::capi

#endif  // BLOOMLINE_CAPI_C_KEYS_H_
