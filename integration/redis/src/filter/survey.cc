#include "filter/survey.h"

#include <endian.h>

#include <cstring>

namespace bloomline::redis::internal {

int64_t Sighting::stamp() const {
  const std::string_view bytes = TextOf(request_.Result());
  if (bytes.size() < kHeaderBytes) return 0;
  uint64_t stamp;
  std::memcpy(&stamp, bytes.data(), sizeof(stamp));
  return static_cast<int64_t>(be64toh(stamp));
}

std::string_view Sighting::lines() const {
  const std::string_view bytes = TextOf(request_.Result());
  const std::string_view whole =
      bytes.substr(0, bytes.size() / kLineBytes * kLineBytes);
  return whole.substr(std::min(kHeaderBytes, whole.size()));
}

const NodeInfo& Sighting::node() const {
  request_.Result();
  return *request_.node;
}

std::vector<Sighting> Survey(const FilterState& filter,
                             const Generation& generation, Deadline deadline,
                             uint32_t lines) {
  const std::string last =
      std::to_string(kHeaderBytes + lines * kLineBytes - 1);
  std::vector<Request> requests;
  for (uint32_t shard = 0; shard < generation.shape().shards; ++shard) {
    const RedisKey key = filter.names().Shard(generation, shard);
    requests.push_back({key.slot, {"GETRANGE", key.name, "0", last}});
  }
  filter.cluster().Run(&requests, deadline);
  std::vector<Sighting> sightings;
  sightings.reserve(requests.size());
  for (Request& request : requests) sightings.emplace_back(std::move(request));
  return sightings;
}

void RunOnShards(const FilterState& filter, const Generation& generation,
                 const char* script, const std::vector<std::string>& arguments,
                 Deadline deadline, uint32_t first, uint32_t count) {
  std::vector<Request> requests;
  const uint32_t end = std::min(first + count, generation.shape().shards);
  for (uint32_t shard = first; shard < end; ++shard) {
    const RedisKey key = filter.names().Shard(generation, shard);
    std::vector<std::string_view> words = {"EVAL", script, "1", key.name};
    words.insert(words.end(), arguments.begin(), arguments.end());
    requests.emplace_back(key.slot, words);
  }
  filter.cluster().Run(&requests, deadline);
  for (const Request& request : requests) request.Result();
}

}  // namespace bloomline::redis::internal
