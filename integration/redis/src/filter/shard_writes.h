#ifndef BLOOMLINE_REDIS_FILTER_SHARD_WRITES_H_
#define BLOOMLINE_REDIS_FILTER_SHARD_WRITES_H_

#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>

#include "filter/state.h"

namespace bloomline::redis::internal {

// One pipeline of writes to the shards that a manifest names. Each write also
// reads its shard's stamp.
class ShardWrites {
 public:
  using Plan = std::function<void(const Manifest&, ShardWrites*)>;

  // Runs what `plan` asks for, and plans again until the writes are known to
  // have reached every copy that a query may believe.
  static void Run(FilterState& filter, Snapshot manifest, Deadline deadline,
                  const Plan& plan);

  void Add(const Generation& generation, uint64_t hash);

  // Adds the keys in `image`, a shard whose header is all ones.
  void Merge(const Generation& generation, uint32_t shard,
             std::string_view image);

 private:
  struct Target {
    const Generation* generation;
    uint32_t shard;
  };
  struct Outcome;

  explicit ShardWrites(FilterState& filter) : filter_(filter) {}

  void Queue(const Target& target, Request request);
  Outcome Send(const Manifest& manifest, Deadline deadline);

  FilterState& filter_;
  std::vector<Target> targets_;
  std::vector<Request> requests_;
  Replicas replicas_ = Replicas::kIgnore;
};

}  // namespace bloomline::redis::internal

#endif  // BLOOMLINE_REDIS_FILTER_SHARD_WRITES_H_
