#ifndef BLOOMLINE_REDIS_CLUSTER_PROTOCOL_H_
#define BLOOMLINE_REDIS_CLUSTER_PROTOCOL_H_

// Commands and replies, with hiredis as the codec.

#include <hiredis/hiredis.h>

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "bloomline/redis.h"

namespace bloomline::redis::internal {

std::string Encode(const std::vector<std::string_view>& words);

struct FreeReply {
  void operator()(redisReply* reply) const { freeReplyObject(reply); }
};
using Reply = std::unique_ptr<redisReply, FreeReply>;

// Each of these throws if the reply has another type.
std::string_view TextOf(const redisReply& reply);
int64_t IntegerOf(const redisReply& reply);
size_t LengthOf(const redisReply& array);
const redisReply& ElementOf(const redisReply& array, size_t index);

// Empty unless this is an error.
std::string_view TextOfError(const redisReply& reply);

// Whether this is an error whose first word is `kind`.
bool IsError(const redisReply& reply, std::string_view kind);

inline constexpr char kNeedsOwnPassword[] =
    "give this server's password in a file, or in BLOOMLINE_REDIS_PASSWORD. "
    "That is not sent if BLOOMLINE_REDIS names only other servers";

// OK unless this is an error.
Status StatusOf(const redisReply& reply);

// Whether StatusOf() gave this for a write that maxmemory forbids.
bool IsAtMaxmemory(const Status& status);

}  // namespace bloomline::redis::internal

#endif  // BLOOMLINE_REDIS_CLUSTER_PROTOCOL_H_
