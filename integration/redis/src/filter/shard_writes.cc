#include "filter/shard_writes.h"

#include <array>
#include <set>

#include "filter/homes.h"
#include "filter/manifest_store.h"

namespace bloomline::redis::internal {
namespace {

// Never overwrites: adds may have reached the shard since the rebuild began.
constexpr char kMergeImage[] = R"(
if redis.call('STRLEN', KEYS[1]) ~= #ARGV[1] then
  redis.call('UNLINK', KEYS[1])
  return {0}
end
redis.call('SET', KEYS[2], ARGV[1])
redis.call('BITOP', 'AND', KEYS[1], KEYS[1], KEYS[2])
redis.call('UNLINK', KEYS[2])
return redis.call('BITFIELD', KEYS[1], 'GET', 'i64', 0))";

bool IsOld(const Manifest& manifest, const Generation* generation) {
  return !(manifest.active && generation == &*manifest.active) &&
         !(manifest.next && generation == &*manifest.next);
}

}  // namespace

struct ShardWrites::Outcome {
  Status failure;
  bool unstamped = false;  // A shard cannot say whether a rebuild has begun.
  bool ahead = false;      // A stamp is newer than the manifest.
  bool misplaced = false;  // A shard is not where the manifest says.
};

void ShardWrites::Add(const Generation& generation, uint64_t hash) {
  const Place place = generation.shape().PlaceOf(hash);
  const RedisKey key = filter_.names().Shard(generation, place.shard);
  std::vector<std::string_view> words = {"BITFIELD", key.name, "GET", "i64",
                                         "0"};
  std::array<std::string, kMaxProbes> offsets;
  auto* offset = offsets.data();
  generation.shape().ForEachBit(hash, [&](uint32_t bit) {
    // Redis counts from the high end of each byte.
    *offset = std::to_string(place.offset * 8 + (bit ^ 7));
    words.insert(words.end(), {"SET", "u1", *offset++, "0"});
  });
  if (!generation.HomeOf(place.shard).heirs.empty()) {
    // WAIT confirms a write that changed nothing at once, though replicas may
    // still lack the earlier write that set those bits.
    words.insert(words.end(), {"INCRBY", "u32", "64", "1"});
  }
  Queue({&generation, place.shard}, {key.slot, words});
}

void ShardWrites::Merge(const Generation& generation, uint32_t shard,
                        std::string_view image) {
  const RedisKey key = filter_.names().Shard(generation, shard);
  Queue({&generation, shard},
        {key.slot,
         {"EVAL", kMergeImage, "2", key.name, key.name + ":upload", image}});
}

void ShardWrites::Queue(const Target& target, Request request) {
  if (!target.generation->HomeOf(target.shard).heirs.empty()) {
    replicas_ = Replicas::kWaitFor;
  }
  targets_.push_back(target);
  requests_.push_back(std::move(request));
}

ShardWrites::Outcome ShardWrites::Send(const Manifest& manifest,
                                       Deadline deadline) {
  filter_.cluster().Run(&requests_, deadline, replicas_);
  Outcome outcome;
  std::set<std::pair<const Generation*, uint32_t>> gone;
  const auto judge = [&](const Target& target, const Request& request) {
    const int64_t stamp = IntegerOf(ElementOf(request.Result(), 0));
    const Home& home = target.generation->HomeOf(target.shard);
    const NodeInfo& node = *request.node;
    if (stamp <= 0) gone.emplace(target.generation, target.shard);
    // A client that finds an old shard anywhere else loads the manifest.
    if (IsOld(manifest, target.generation)) return;
    outcome.ahead |= stamp > manifest.epoch;
    if (home.lost()) {
      outcome.unstamped = true;
    } else if (node.history == home.former) {
      throw Failure(Code::kUnavailable, "a primary has been replaced");
    } else if (stamp <= 0 || node.history != home.history) {
      outcome.misplaced = true;
    } else {
      CheckHeirsHaveWrites(home, node);
    }
  };
  for (size_t i = 0; i < requests_.size(); ++i) {
    Status status = Attempt([&] { judge(targets_[i], requests_[i]); });
    if (!status.ok()) outcome.failure = std::move(status);
  }

  // Our writes made these keys again, as zeros that would only take memory.
  std::vector<Request> unlinks;
  for (const auto& [generation, shard] : gone) {
    const RedisKey key = filter_.names().Shard(*generation, shard);
    unlinks.push_back({key.slot, {"UNLINK", key.name}});
    outcome.unstamped = true;
  }
  filter_.cluster().Run(&unlinks, deadline);
  return outcome;
}

void ShardWrites::Run(FilterState& filter, Snapshot manifest, Deadline deadline,
                      const Plan& plan) {
  for (;; CheckTime(deadline)) {
    ShardWrites writes(filter);
    plan(*manifest, &writes);
    const Outcome outcome = writes.Send(*manifest, deadline);
    const bool doubted =
        outcome.unstamped || outcome.ahead || outcome.misplaced;
    if (doubted && (outcome.failure.ok() || Clock::now() < deadline)) {
      const Snapshot used =
          std::exchange(manifest, LoadManifest(filter, deadline));
      if (manifest->text != used->text) continue;
      if (outcome.ahead || outcome.misplaced) {
        if (outcome.ahead) {
          CondemnManifest(filter, *manifest, deadline);
        } else {
          RepairManifest(filter, *manifest, deadline);
        }
        manifest = LoadManifest(filter, deadline);
        continue;
      }
    }
    if (!outcome.failure.ok()) throw Failure(outcome.failure);
    return;
  }
}

}  // namespace bloomline::redis::internal
