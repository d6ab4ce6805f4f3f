#ifndef BLOOMLINE_INTERNAL_SECRETS_H_
#define BLOOMLINE_INTERNAL_SECRETS_H_

#include <string>

#include "bloomline/redis.h"

namespace bloomline::redis::internal {

// Reads the file if `path` names one, and else the environment variable, which
// may be unset. Drops a byte-order mark, and white space at the end.
Status ReadSecret(const std::string& path, const char* variable,
                  std::string* secret);

}  // namespace bloomline::redis::internal

#endif  // BLOOMLINE_INTERNAL_SECRETS_H_
