#include "filter/manifest_store.h"

#include <thread>

#include "filter/homes.h"
#include "filter/survey.h"

namespace bloomline::redis::internal {
namespace {

// Finding the new text counts as success, since a command may run twice.
constexpr char kCompareAndSet[] = R"(
local found = redis.call('GET', KEYS[1]) or ''
if found ~= ARGV[1] and found ~= ARGV[2] then return 0 end
redis.call('SET', KEYS[1], ARGV[2])
return 1)";

// A later rebuild would have stamped or deleted these shards.
bool ShardsVouchFor(const FilterState& filter, const Manifest& manifest,
                    Deadline deadline) {
  for (const auto* generation : {&manifest.active, &manifest.next}) {
    if (!*generation) continue;
    uint32_t shard = 0;
    for (const Sighting& seen : Survey(filter, **generation, deadline)) {
      if ((*generation)->HomeOf(shard++).lost()) continue;
      if (seen.stamp() <= 0 || seen.stamp() > manifest.epoch) return false;
    }
  }
  return true;
}

Snapshot ParseOurs(const FilterState& filter, const StoredManifest& stored,
                   const Snapshot& known) {
  if (!stored.text) throw Failure(Code::kNotFound, "there is no such filter");
  Snapshot manifest =
      known && known->text == *stored.text
          ? known
          : std::make_shared<Manifest>(Manifest::Parse(*stored.text));
  if (manifest->fingerprint != filter.hash().fingerprint()) {
    throw Failure(Code::kDenied, "the filter was made with another secret");
  }
  if (manifest->home.lost()) {
    throw Failure(Code::kNeedsRebuild,
                  "Redis may have lost changes to the filter's manifest, as "
                  "after a restart, failover or slot migration; rebuild "
                  "the filter");
  }
  return manifest;
}

}  // namespace

StoredManifest ReadManifest(const FilterState& filter, Deadline deadline) {
  const RedisKey& key = filter.names().manifest();
  const Request request =
      filter.cluster().RunOne({key.slot, {"GET", key.name}}, deadline);
  StoredManifest stored = {std::nullopt, request.node};
  if (request.Result().type != REDIS_REPLY_NIL) {
    stored.text = TextOf(request.Result());
  }
  return stored;
}

Snapshot LoadManifest(FilterState& filter, Deadline deadline) {
  for (;; CheckTime(deadline)) {
    const Snapshot known = filter.newest();
    const StoredManifest stored = ReadManifest(filter, deadline);
    Snapshot manifest;
    try {
      manifest = ParseOurs(filter, stored, known);
    } catch (const Failure&) {
      filter.Forget();
      throw;
    }
    if (known && known->incarnation == manifest->incarnation &&
        known->epoch > manifest->epoch) {
      CondemnManifest(filter, *manifest, deadline);
      continue;
    }
    if (stored.node->history == manifest->home.history) {
      filter.Remember(manifest);
      return manifest;
    }
    Manifest moved = *manifest;
    moved.home = FollowHome(manifest->home, *stored.node);
    if (moved.home == manifest->home) {
      std::this_thread::sleep_for(kRetryPause);  // The nodes disagree for now.
    } else if (!moved.home.lost() && ShardsVouchFor(filter, moved, deadline)) {
      ReplaceManifest(filter, std::move(moved), deadline);
    } else {
      CondemnManifest(filter, std::move(moved), deadline);
    }
  }
}

Snapshot ReplaceManifest(FilterState& filter, Manifest changed,
                         Deadline deadline) {
  ++changed.epoch;
  const std::string expected = std::exchange(changed.text, changed.Serialize());
  const RedisKey& key = filter.names().manifest();
  const auto run = [&](const std::string& flags) {
    return filter.cluster().RunOne(
        {key.slot,
         {"EVAL", flags + kCompareAndSet, "1", key.name, expected,
          changed.text}},
        deadline,
        changed.home.heirs.empty() ? Replicas::kIgnore : Replicas::kWaitFor);
  };
  Request request = run("");
  // Shards are freed only after a change here, so a full Redis must take it.
  // The flag is not always sent, as Redis before 7.0 cannot parse it.
  if (!request.reply && IsAtMaxmemory(*request.failure) && !expected.empty()) {
    request = run("#!lua flags=allow-oom");
  }
  if (IntegerOf(request.Result()) == 0 ||
      request.node->history != changed.home.history) {
    return nullptr;
  }
  CheckHeirsHaveWrites(changed.home, *request.node);
  Snapshot stored = std::make_shared<Manifest>(std::move(changed));
  filter.Remember(stored);
  return stored;
}

Snapshot ChangeManifest(FilterState& filter,
                        const std::function<void(Manifest*)>& change) {
  for (const Deadline deadline = filter.StepDeadline();; CheckTime(deadline)) {
    Manifest manifest = *LoadManifest(filter, deadline);
    change(&manifest);
    Snapshot stored = ReplaceManifest(filter, std::move(manifest), deadline);
    if (stored) return stored;
  }
}

void CondemnManifest(FilterState& filter, Manifest manifest,
                     Deadline deadline) {
  filter.Forget();
  manifest.home = {};
  ReplaceManifest(filter, std::move(manifest), deadline);
}

bool RepairManifest(FilterState& filter, const Manifest& manifest,
                    Deadline deadline) {
  Manifest repaired = manifest;
  bool changed = false;
  std::vector<Request> unlinks;
  const auto repair = [&](Generation* generation) {
    // A silent node must leave time to record the others.
    const std::vector<Sighting> sightings =
        Survey(filter, *generation, Halfway(deadline));
    for (uint32_t shard = 0; shard < sightings.size(); ++shard) {
      const Sighting& seen = sightings[shard];
      const Home& home = generation->HomeOf(shard);
      if (seen.failed() || seen.node().history == home.former) continue;
      const RedisKey key = filter.names().Shard(*generation, shard);
      const Home found =
          seen.stamp() <= 0 ? Home() : FollowHome(home, seen.node());
      if (found == home) continue;
      generation->SetHome(shard, 1, found);
      changed = true;
      if (found.lost()) unlinks.push_back({key.slot, {"UNLINK", key.name}});
    }
  };
  if (repaired.active) repair(&*repaired.active);
  if (repaired.next) repair(&*repaired.next);
  if (changed) {
    // A stale client would believe a lost shard that migrates back home.
    if (ReplaceManifest(filter, std::move(repaired), deadline)) {
      filter.cluster().Run(&unlinks, deadline);
    }
  } else {
    std::this_thread::sleep_for(kRetryPause);  // The nodes disagree for now.
  }
  return changed;
}

}  // namespace bloomline::redis::internal
