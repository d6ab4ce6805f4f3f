#ifndef BLOOMLINE_CLI_REDIS_INHERITED_SECRETS_H_
#define BLOOMLINE_CLI_REDIS_INHERITED_SECRETS_H_

// The ways in which a child process would inherit our secrets.

#include <vector>

#include "bloomline/redis.h"

namespace bloomline::cli {

// Ends with a null pointer, as exec() needs.
std::vector<char*> EnvironmentWithoutSecrets();

// Those that lead to a secret's file, as after `--secret-file /dev/fd/3`.
std::vector<int> DescriptorsOfSecrets(const redis::ClientOptions& client);

}  // namespace bloomline::cli

#endif  // BLOOMLINE_CLI_REDIS_INHERITED_SECRETS_H_
