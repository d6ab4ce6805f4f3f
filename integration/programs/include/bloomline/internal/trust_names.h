#ifndef BLOOMLINE_INTERNAL_TRUST_NAMES_H_
#define BLOOMLINE_INTERNAL_TRUST_NAMES_H_

#include <optional>
#include <string>

#include "bloomline/redis.h"

namespace bloomline::internal {

inline const char* TrustName(redis::Trust trust) {
  return trust == redis::Trust::kPrimary ? "primary" : "replicas";
}

inline std::optional<redis::Trust> ParseTrust(const std::string& name) {
  for (const auto trust : {redis::Trust::kPrimary, redis::Trust::kReplicas}) {
    if (name == TrustName(trust)) return trust;
  }
  return std::nullopt;
}

}  // namespace bloomline::internal

#endif  // BLOOMLINE_INTERNAL_TRUST_NAMES_H_
