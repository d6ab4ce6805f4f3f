#ifndef BLOOMLINE_LIB_CHANGING_ERRORS_H_
#define BLOOMLINE_LIB_CHANGING_ERRORS_H_

#include <new>

#include "bloomline/status.h"

namespace bloomline::internal::changing {

constexpr Status InvalidArgument(const char* message) {
  return {Status::Code::kInvalidArgument, message};
}

constexpr Status Corruption(const char* message) {
  return {Status::Code::kCorruption, message};
}

inline constexpr Status kNoFilter =
    InvalidArgument("the filter was never created or loaded");

// Runs `call`, which returns a Status or throws std::bad_alloc.
template <typename Call>
Status CatchOutOfMemory(const Call& call) noexcept {
  try {
    return call();
  } catch (const std::bad_alloc&) {
    return {Status::Code::kOutOfMemory, "out of memory for the filter"};
  }
}

}  // namespace bloomline::internal::changing

#endif  // BLOOMLINE_LIB_CHANGING_ERRORS_H_
