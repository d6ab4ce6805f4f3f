#ifndef BLOOMLINE_CLI_REDIS_REDIS_COMMANDS_H_
#define BLOOMLINE_CLI_REDIS_REDIS_COMMANDS_H_

#include <string>
#include <vector>

#include "bloomline/redis.h"
#include "options/options.h"

namespace bloomline::cli {

struct RedisOptions : Options {
  redis::ClientOptions client;
  std::string name;
  redis::Trust trust = {};
  bool drops_any_secret = false;
  std::vector<std::string> source;  // A command that prints every key.
};

using RedisCommand = Exit(const redis::SharedFilter&, const RedisOptions&);

RedisCommand RedisCreate, RedisAdd, RedisQuery, RedisRebuild, RedisAbort,
    RedisReset, RedisDrop, RedisInspect;

// Opens the filter, and runs `command` on it.
Exit RunOnRedis(RedisCommand* command, RedisOptions options);

Exit RedisList(const RedisOptions& options);

}  // namespace bloomline::cli

#endif  // BLOOMLINE_CLI_REDIS_REDIS_COMMANDS_H_
