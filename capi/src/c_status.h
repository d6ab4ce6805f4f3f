#ifndef BLOOMLINE_CAPI_C_STATUS_H_
#define BLOOMLINE_CAPI_C_STATUS_H_

#include <cstdint>

#include "bloomline/status.h"

namespace bloomline::capi {

// Returns the code of `status`, and gives its message to a caller who asked.
inline int32_t Report(Status status, const char** message = nullptr) {
  if (message != nullptr) *message = status.message();
  return static_cast<int32_t>(status.code());
}

constexpr Status Invalid(const char* cause) {
  return {Status::Code::kInvalidArgument, cause};
}

}  // namespace bloomline::capi

#endif  // BLOOMLINE_CAPI_C_STATUS_H_
