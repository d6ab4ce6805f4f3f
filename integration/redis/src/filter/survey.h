#ifndef BLOOMLINE_REDIS_FILTER_SURVEY_H_
#define BLOOMLINE_REDIS_FILTER_SURVEY_H_

// Visits the shards of a generation.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "filter/state.h"

namespace bloomline::redis::internal {

// The start of one shard, and who holds it. These throw if the read failed.
class Sighting {
 public:
  explicit Sighting(Request request) : request_(std::move(request)) {}

  bool failed() const { return !request_.reply; }

  // Zero or less if the shard is gone.
  int64_t stamp() const;
  std::string_view lines() const;
  const NodeInfo& node() const;

  bool IsWholeAt(const Home& home) const {
    return !failed() && stamp() > 0 && node().history == home.history;
  }

 private:
  Request request_;
};

// Reads each shard's header, and its first `lines`.
std::vector<Sighting> Survey(const FilterState& filter,
                             const Generation& generation, Deadline deadline,
                             uint32_t lines = 0);

// Runs a Lua script on each shard, or on `count` of them. Throws if it could
// not run.
void RunOnShards(const FilterState& filter, const Generation& generation,
                 const char* script, const std::vector<std::string>& arguments,
                 Deadline deadline, uint32_t first = 0,
                 uint32_t count = kMaxShards);

}  // namespace bloomline::redis::internal

#endif  // BLOOMLINE_REDIS_FILTER_SURVEY_H_
