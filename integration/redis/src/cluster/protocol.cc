#include "cluster/protocol.h"

#include "failure.h"

namespace bloomline::redis::internal {
namespace {

constexpr char kAtMaxmemory[] =
    "Redis has reached its maxmemory (OOM); raise that, or abort an unfinished "
    "rebuild, as with 'bloomline redis abort'";

void Expect(bool expected, const redisReply& reply) {
  if (expected) return;
  if (reply.type == REDIS_REPLY_ERROR) throw Failure(StatusOf(reply));
  throw Failure(Code::kUnavailable, "Redis gave a reply of the wrong form");
}

}  // namespace

std::string Encode(const std::vector<std::string_view>& words) {
  std::vector<const char*> starts(words.size());
  std::vector<size_t> sizes(words.size());
  for (size_t i = 0; i < words.size(); ++i) {
    starts[i] = words[i].empty() ? "" : words[i].data();
    sizes[i] = words[i].size();
  }
  char* bytes = nullptr;
  const auto size = redisFormatCommandArgv(
      &bytes, static_cast<int>(words.size()), starts.data(), sizes.data());
  if (size < 0) throw std::bad_alloc();
  const std::unique_ptr<char, decltype(&redisFreeCommand)> owner(
      bytes, redisFreeCommand);
  return {bytes, static_cast<size_t>(size)};
}

std::string_view TextOf(const redisReply& reply) {
  Expect(reply.type == REDIS_REPLY_STRING, reply);
  return {reply.str, reply.len};
}

int64_t IntegerOf(const redisReply& reply) {
  Expect(reply.type == REDIS_REPLY_INTEGER, reply);
  return reply.integer;
}

size_t LengthOf(const redisReply& array) {
  Expect(array.type == REDIS_REPLY_ARRAY, array);
  return array.elements;
}

const redisReply& ElementOf(const redisReply& array, size_t index) {
  Expect(index < LengthOf(array), array);
  return *array.element[index];
}

std::string_view TextOfError(const redisReply& reply) {
  if (reply.type != REDIS_REPLY_ERROR) return {};
  return {reply.str, reply.len};
}

bool IsError(const redisReply& reply, std::string_view kind) {
  const std::string_view text = TextOfError(reply);
  return text.substr(0, text.find(' ')) == kind;
}

Status StatusOf(const redisReply& reply) {
  if (reply.type != REDIS_REPLY_ERROR) return {};
  if (IsError(reply, "OOM")) return {Code::kUnavailable, kAtMaxmemory};
  if (IsError(reply, "NOAUTH")) {
    return {Code::kDenied,
            std::string("Redis says NOAUTH: ") + kNeedsOwnPassword};
  }
  const bool denied = IsError(reply, "NOPERM") || IsError(reply, "WRONGPASS");
  return {denied ? Code::kDenied : Code::kUnavailable,
          "Redis says: " + std::string(reply.str, reply.len)};
}

bool IsAtMaxmemory(const Status& status) {
  return status.message() == kAtMaxmemory;
}

}  // namespace bloomline::redis::internal
