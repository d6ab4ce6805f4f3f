#ifndef BLOOMLINE_REDIS_FAILURE_H_
#define BLOOMLINE_REDIS_FAILURE_H_

#include <exception>
#include <new>
#include <stdexcept>
#include <string>

#include "bloomline/redis.h"

namespace bloomline::redis::internal {

using Code = Status::Code;

// Nearly every step of a protocol can fail, so inside this library failures are
// thrown. Attempt() turns them into a Status.
class Failure : public std::runtime_error {
 public:
  Failure(Code code, const std::string& message)
      : std::runtime_error(message), code_(code) {}
  explicit Failure(const Status& status)
      : Failure(status.code(), status.message()) {}

  Code code() const { return code_; }

 private:
  Code code_;
};

template <typename Call>
Status Attempt(const Call& call) noexcept {
  try {
    try {
      call();
      return {};
    } catch (const Failure& failure) {
      return {failure.code(), failure.what()};
    }
  } catch (const std::bad_alloc&) {
    // Short enough for a string to hold without allocating.
    return {Code::kOutOfMemory, "out of memory"};
  }
}

}  // namespace bloomline::redis::internal

#endif  // BLOOMLINE_REDIS_FAILURE_H_
