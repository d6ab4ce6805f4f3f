#include "http.h"

namespace bloomline::service {

Refusal RefusalFor(const redis::Status& failure) {
  using Code = redis::Status::Code;
  const std::string& cause = failure.message();
  switch (failure.code()) {
    case Code::kInvalidArgument:
      return {400, "invalid_argument", cause};
    case Code::kLimitExceeded:
      return {400, "limit_exceeded", cause};
    case Code::kNotFound:
      return {404, "not_found", cause};
    case Code::kAlreadyExists:
      return {409, "already_exists", cause};
    case Code::kSuperseded:
      return {409, "superseded", cause};
    case Code::kNeedsRebuild:
    case Code::kCorruption:
      return {503, "needs_rebuild", cause};
    case Code::kDenied:
    case Code::kUnsupported:
      return {502, "misconfigured", cause};
    case Code::kOk:
    case Code::kUnavailable:
    case Code::kOutOfMemory:
      break;
  }
  return {503, "unavailable", cause};
}

}  // namespace bloomline::service
