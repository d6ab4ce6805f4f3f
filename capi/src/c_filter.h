#ifndef BLOOMLINE_CAPI_C_FILTER_H_
#define BLOOMLINE_CAPI_C_FILTER_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>

#include "bloomline/bloomline.h"
#include "bloomline/filter.h"
#include "bloomline/internal/c_structs.h"
#include "c_status.h"

struct bloomline_filter {
  bloomline::Filter keys;
};

namespace bloomline::capi {

using internal::CheckOptions;
using internal::InitStruct;

inline constexpr Status kNullFilter = Invalid("filter is NULL");
inline constexpr Status kNoMemoryForHandle(Status::Code::kOutOfMemory,
                                           "out of memory for a handle");

// Sets `*handle` to the filter that `make(Filter*)` gives, or to null.
template <typename Make>
int32_t MakeHandle(bloomline_filter** handle, const char** message,
                   const Make& make) {
  if (handle == nullptr) return Report(kNullFilter, message);
  std::unique_ptr<bloomline_filter> made(new (std::nothrow) bloomline_filter);
  const Status status = made ? make(&made->keys) : kNoMemoryForHandle;
  *handle = status.ok() ? made.release() : nullptr;
  return Report(status, message);
}

// A number outside the enum's byte must not wrap around to a valid one.
template <typename Enum>
Enum ToEnum(int32_t number) {
  return static_cast<Enum>(std::min<uint32_t>(number, UINT8_MAX));
}

inline uint64_t MaxBytesOrDefault(uint64_t max_bytes) {
  return max_bytes != 0 ? max_bytes : kDefaultMaxFilterBytes;
}

}  // namespace bloomline::capi

#endif  // BLOOMLINE_CAPI_C_FILTER_H_
