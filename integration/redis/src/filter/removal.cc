#include "filter/removal.h"

#include "filter/listing.h"
#include "filter/manifest_store.h"

namespace bloomline::redis::internal {
namespace {

void Unlink(const FilterState& filter, const std::vector<RedisKey>& keys) {
  std::vector<Request> requests;
  requests.reserve(keys.size());
  for (const RedisKey& key : keys) {
    requests.push_back({key.slot, {"UNLINK", key.name}});
  }
  filter.cluster().Run(&requests, filter.StepDeadline());
  for (const Request& request : requests) request.Result();
}

}  // namespace

void DeleteShards(const FilterState& filter, const Generation& generation) {
  std::vector<RedisKey> keys;
  for (uint32_t shard = 0; shard < generation.shape().shards; ++shard) {
    keys.push_back(filter.names().Shard(generation, shard));
  }
  Unlink(filter, keys);
}

size_t SweepShards(const FilterState& filter) {
  // In this order, as a generation is claimed before its shards are made.
  const std::set<std::string> keys =
      ScanKeys(filter.client(), filter.names().Pattern());
  const StoredManifest stored = ReadManifest(filter, filter.StepDeadline());
  std::vector<uint64_t> kept;
  if (stored.text) {
    const Manifest manifest = Manifest::Parse(*stored.text);
    kept.push_back(manifest.claim.id);
    if (manifest.active) kept.push_back(manifest.active->id());
    if (manifest.next) kept.push_back(manifest.next->id());
  }
  std::vector<RedisKey> orphans;
  for (const std::string& key : keys) {
    const auto shard = filter.names().ParseShard(key);
    if (shard && std::count(kept.begin(), kept.end(), shard->generation) == 0) {
      orphans.push_back(shard->key);
    }
  }
  Unlink(filter, orphans);
  return orphans.size();
}

void RetireOld(FilterState& filter, const Manifest& manifest) {
  if (manifest.old.empty()) return;
  for (const Generation& old : manifest.old) DeleteShards(filter, old);
  ChangeManifest(filter, [&](Manifest* latest) {
    const auto is_deleted = [&](const Generation& generation) {
      return std::any_of(
          manifest.old.begin(), manifest.old.end(),
          [&](const Generation& old) { return old.id() == generation.id(); });
    };
    std::vector<Generation>& old = latest->old;
    old.erase(std::remove_if(old.begin(), old.end(), is_deleted), old.end());
  });
}

std::vector<Generation> GenerationsOf(const Manifest& manifest) {
  std::vector<Generation> generations = manifest.old;
  if (manifest.active) generations.push_back(*manifest.active);
  if (manifest.next) generations.push_back(*manifest.next);
  return generations;
}

void AbortAnyRebuild(FilterState& filter) {
  const uint64_t id = RandomId();
  const Snapshot aborted = ChangeManifest(filter, [&](Manifest* manifest) {
    // A new claim also ends a rebuild that is still making its shards.
    manifest->claim.id = id;
    if (!manifest->next) return;
    manifest->old.push_back(*std::exchange(manifest->next, std::nullopt));
  });
  RetireOld(filter, *aborted);
  SweepShards(filter);
}

std::string DropFilter(FilterState& filter, OtherSecret other_secret) {
  std::string warning;
  const StoredManifest stored = ReadManifest(filter, filter.StepDeadline());
  filter.Forget();
  if (stored.text) {
    // By name too, since SCAN can miss a key that is migrating. A damaged
    // manifest is dropped all the same.
    std::vector<Generation> generations;
    const Status status = Attempt([&] {
      const Manifest manifest = Manifest::Parse(*stored.text);
      generations = GenerationsOf(manifest);
      if (manifest.fingerprint == filter.hash().fingerprint()) return;
      if (other_secret == OtherSecret::kRefuse) {
        throw Failure(Code::kDenied,
                      "the filter was made with another secret. To drop it all "
                      "the same, force that (--force, {\"force\": true} over "
                      "HTTP, ForceDrop or force_drop)");
      }
      warning = "the dropped filter was made with another secret";
    });
    if (!status.ok() && status.code() != Code::kCorruption)
      throw Failure(status);
    // Shards first: while one is left, stale clients go on using it.
    for (const Generation& each : generations) DeleteShards(filter, each);
    Unlink(filter, {filter.names().manifest()});
  }
  if (SweepShards(filter) == 0 && !stored.text) {
    throw Failure(Code::kNotFound, "there is no such filter");
  }
  return warning;
}

}  // namespace bloomline::redis::internal
