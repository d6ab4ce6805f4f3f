#include "filter/begin_rebuild.h"

#include "filter/homes.h"
#include "filter/listing.h"
#include "filter/manifest_store.h"
#include "filter/removal.h"
#include "filter/survey.h"

namespace bloomline::redis::internal {
namespace {

constexpr char kCreateShard[] = R"(
if redis.call('EXISTS', KEYS[1]) == 1 then return 0 end
redis.call('SETRANGE', KEYS[1], ARGV[1], '\0')
redis.call('BITOP', 'NOT', KEYS[1], KEYS[1])
redis.call('BITFIELD', KEYS[1], 'SET', 'i64', 0, ARGV[2])
return 1)";

// Only raises a stamp, and leaves a deleted shard as it is.
constexpr char kRaiseStamp[] = R"(
local stamp = redis.call('BITFIELD', KEYS[1], 'GET', 'i64', 0)[1]
if stamp <= 0 or stamp >= tonumber(ARGV[1]) then return 0 end
redis.call('BITFIELD', KEYS[1], 'SET', 'i64', 0, ARGV[1])
return 1)";

SharedFilterOptions WithDefaults(SharedFilterOptions options,
                                 const SharedFilterOptions& defaults) {
  if (options.capacity == 0) options.capacity = defaults.capacity;
  if (options.rate == 0) options.rate = defaults.rate;
  if (options.trust == Trust()) options.trust = defaults.trust;
  if (options.trust != Trust::kPrimary && options.trust != Trust::kReplicas) {
    throw Failure(Code::kInvalidArgument, "trust must be primary or replicas");
  }
  return options;
}

bool HasStampAhead(const FilterState& filter, const Manifest& manifest,
                   Deadline deadline) {
  if (!manifest.active) return false;
  const std::vector<Sighting> seen = Survey(filter, *manifest.active, deadline);
  return std::any_of(seen.begin(), seen.end(), [&](const Sighting& shard) {
    return shard.stamp() > manifest.epoch;
  });
}

// The manifest to build on. If the stored one cannot be trusted, that is a new
// incarnation, which has no contents until the rebuild is committed. Returns
// nothing if the stored one changed meanwhile.
std::optional<Manifest> StartingPoint(FilterState& filter,
                                      StoredManifest* stored,
                                      Deadline deadline) {
  Snapshot trusted;
  const Status status =
      Attempt([&] { trusted = LoadManifest(filter, deadline); });
  if (!status.ok() && status.code() != Code::kNotFound &&
      status.code() != Code::kNeedsRebuild &&
      status.code() != Code::kCorruption) {
    throw Failure(status);
  }
  *stored = ReadManifest(filter, deadline);

  Manifest manifest;
  manifest.claim.options = {0, FilterOptions().rate, Trust::kPrimary};
  if (stored->text && status.code() != Code::kCorruption) {
    manifest = Manifest::Parse(*stored->text);
  }
  const bool is_as_judged =
      trusted ? manifest.text == trusted->text &&
                    manifest.home.history == stored->node->history
              : manifest.home.lost();
  if (!is_as_judged) return std::nullopt;
  if (manifest.active) manifest.claim = manifest.active->claim();
  if (!trusted || HasStampAhead(filter, manifest, deadline)) {
    manifest.old = GenerationsOf(manifest);
    manifest.active.reset();
    manifest.next.reset();
    manifest.incarnation = RandomId();
    manifest.fingerprint = filter.hash().fingerprint();
    manifest.text = stored->text.value_or("");
  }
  return manifest;
}

// Takes the filter over from any earlier rebuild.
Snapshot ClaimFilter(FilterState& filter, const SharedFilterOptions& options,
                     IfExists if_exists) {
  const uint64_t id = RandomId();
  for (const Deadline deadline = filter.StepDeadline();; CheckTime(deadline)) {
    StoredManifest stored;
    std::optional<Manifest> start = StartingPoint(filter, &stored, deadline);
    if (!start) continue;
    Manifest& manifest = *start;
    if (stored.text && if_exists == IfExists::kRefuse &&
        manifest.claim.id != id) {
      throw manifest.active
          ? Failure(Code::kAlreadyExists,
                    "the filter exists; rebuild, reset or drop it")
          : Failure(Code::kNeedsRebuild,
                    "the filter exists, but has no contents; rebuild it from "
                    "its source, or drop it");
    }
    if (!stored.text && if_exists == IfExists::kRefuse && HasShards(filter)) {
      throw Failure(Code::kNeedsRebuild,
                    "the filter exists, but Redis has lost its manifest; "
                    "rebuild it from its source, or drop it");
    }
    manifest.claim = {id, WithDefaults(options, manifest.claim.options)};
    const SharedFilterOptions& chosen = manifest.claim.options;
    if (chosen.capacity == 0) {
      throw if_exists == IfExists::kRefuse || stored.text
          ? Failure(Code::kInvalidArgument, "the filter needs a capacity")
          : Failure(Code::kNotFound,
                    "there is no such filter, and a new one needs a capacity");
    }
    Shape::For(chosen.capacity, chosen.rate, filter.max_bytes());
    if (manifest.next) manifest.old.push_back(*manifest.next);
    manifest.next.reset();
    manifest.home = HomeFinder(&filter.cluster(), manifest.OwnTrust(), deadline)
                        .HomeOn(*stored.node);
    Snapshot claimed = ReplaceManifest(filter, std::move(manifest), deadline);
    if (claimed) return claimed;
  }
}

void CreateShards(const FilterState& filter, int64_t epoch,
                  Generation* generation) {
  const std::vector<std::string> arguments = {
      std::to_string(generation->shape().shard_bytes() - 1),
      std::to_string(epoch)};
  constexpr uint32_t kAtOnce = 4;  // So that queries are served in between.
  for (uint32_t first = 0; first < generation->shape().shards;
       first += kAtOnce) {
    RunOnShards(filter, *generation, kCreateShard, arguments,
                filter.StepDeadline(), first, kAtOnce);
  }
  const Deadline deadline = filter.StepDeadline();
  HomeFinder finder(&filter.cluster(), generation->claim().options.trust,
                    deadline);
  uint32_t shard = 0;
  for (const Sighting& seen : Survey(filter, *generation, deadline)) {
    if (seen.stamp() > 0)
      generation->SetHome(shard, 1, finder.HomeOn(seen.node()));
    ++shard;
  }
}

}  // namespace

Generation BeginRebuild(FilterState& filter, const SharedFilterOptions& options,
                        IfExists if_exists) {
  const Snapshot claimed = ClaimFilter(filter, options, if_exists);
  // A stale client must find each of its shards deleted or newly stamped.
  RetireOld(filter, *claimed);
  SweepShards(filter);

  const Claim& claim = claimed->claim;
  Generation next(claim, Shape::For(claim.options.capacity, claim.options.rate,
                                    filter.max_bytes()));
  Snapshot published;
  try {
    CreateShards(filter, claimed->epoch, &next);
    published = ChangeManifest(filter, [&](Manifest* manifest) {
      if (manifest->claim.id != claim.id) FailAsSuperseded();
      if (!manifest->next) manifest->next = next;
    });
  } catch (const Failure&) {
    // Above all when Redis is out of memory.
    (void)Attempt([&] { DeleteShards(filter, next); });
    throw;
  }
  if (published->active) {
    RunOnShards(filter, *published->active, kRaiseStamp,
                {std::to_string(published->epoch)}, filter.StepDeadline());
  }
  return next;
}

}  // namespace bloomline::redis::internal
