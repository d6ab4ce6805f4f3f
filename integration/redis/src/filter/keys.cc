#include "filter/keys.h"

#include "filter/homes.h"
#include "filter/manifest_store.h"
#include "filter/shard_writes.h"

namespace bloomline::redis::internal {
namespace {

std::vector<uint64_t> HashChunk(const FilterState& filter,
                                const std::string_view* keys, size_t count) {
  std::vector<uint64_t> hashes(std::min(count, kChunk));
  std::transform(keys, keys + hashes.size(), hashes.begin(), filter.hash());
  return hashes;
}

Status NoContents() {
  return {Code::kNeedsRebuild,
          "the filter has no contents until a rebuild is committed"};
}

Status MayHaveTakenOver(const Heir& heir) {
  return {Code::kUnavailable,
          "the replica at " + heir.address +
              " has left its primary, and may have been promoted; if it is "
              "gone for good, rebuild the filter"};
}

Answer AnswerFrom(std::string_view line, const Shape& shape, uint64_t hash) {
  // A write to a deleted shard makes it again, filled with zeros.
  if (line.size() != kLineBytes ||
      line.find_first_not_of('\0') == std::string_view::npos) {
    return Answer::kUnknown;
  }
  bool absent = false;
  shape.ForEachBit(hash, [&](uint32_t bit) {
    absent |= (static_cast<uint8_t>(line[bit / 8]) >> bit % 8 & 1) != 0;
  });
  return absent ? Answer::kAbsent : Answer::kMaybe;
}

// Why some answers are still unknown.
struct Gaps {
  Status failure;
  bool unreadable = false;  // A later manifest may help.
  bool misplaced = false;   // So may a repair.
};

Gaps FillIn(const FilterState& filter, const Generation& generation,
            const std::vector<uint64_t>& hashes, Answer* answers,
            Deadline deadline) {
  Gaps gaps;
  const Shape& shape = generation.shape();
  std::vector<Request> requests;
  std::vector<std::pair<size_t, const Home*>> asked;
  for (size_t i = 0; i < hashes.size(); ++i) {
    if (answers[i] != Answer::kUnknown) continue;
    const Place place = shape.PlaceOf(hashes[i]);
    const Home& home = generation.HomeOf(place.shard);
    if (home.lost()) {
      gaps.unreadable = true;
      continue;
    }
    const RedisKey key = filter.names().Shard(generation, place.shard);
    requests.push_back({key.slot,
                        {"GETRANGE", key.name, std::to_string(place.offset),
                         std::to_string(place.offset + kLineBytes - 1)}});
    asked.emplace_back(i, &home);
  }
  filter.cluster().Run(&requests, deadline);
  for (size_t j = 0; j < requests.size(); ++j) {
    const auto [i, home] = asked[j];
    const Request& request = requests[j];
    if (!request.reply) {
      if (gaps.failure.ok()) gaps.failure = *request.failure;
    } else if (request.node->history != home->history) {
      gaps.unreadable = gaps.misplaced = true;
    } else if (const Heir* heir = FindPossibleSuccessor(*home, *request.node)) {
      gaps.unreadable = true;
      if (gaps.failure.ok()) gaps.failure = MayHaveTakenOver(*heir);
    } else {
      answers[i] = AnswerFrom(TextOf(*request.reply), shape, hashes[i]);
      gaps.unreadable |= answers[i] == Answer::kUnknown;
    }
  }
  return gaps;
}

void QueryChunk(FilterState& filter, const std::vector<uint64_t>& hashes,
                Answer* answers, Deadline deadline) {
  Snapshot manifest = CachedManifest(filter, deadline);
  for (;; CheckTime(deadline)) {
    const Gaps gaps = manifest->active ? FillIn(filter, *manifest->active,
                                                hashes, answers, deadline)
                                       : Gaps{NoContents(), true, false};
    if (gaps.unreadable && (gaps.failure.ok() || Clock::now() < deadline)) {
      const Snapshot used =
          std::exchange(manifest, LoadManifest(filter, deadline));
      if (manifest->text != used->text) continue;
      if (gaps.misplaced && RepairManifest(filter, *manifest, deadline)) {
        manifest = LoadManifest(filter, deadline);
        continue;
      }
    }
    if (!gaps.failure.ok()) throw Failure(gaps.failure);
    if (!gaps.unreadable) return;
    throw Failure(Code::kNeedsRebuild,
                  "part of the filter is full, or Redis may have lost it, as "
                  "after a restart, failover or slot migration; rebuild "
                  "the filter");
  }
}

}  // namespace

void AddKeys(FilterState& filter, const std::string_view* keys, size_t count) {
  for (size_t first = 0; first < count; first += kChunk) {
    const std::vector<uint64_t> hashes =
        HashChunk(filter, keys + first, count - first);
    const auto plan = [&](const Manifest& manifest, ShardWrites* writes) {
      if (!manifest.active && !manifest.next) throw Failure(NoContents());
      for (const uint64_t hash : hashes) {
        if (manifest.active) writes->Add(*manifest.active, hash);
        if (manifest.next) writes->Add(*manifest.next, hash);
        for (const Generation& old : manifest.old) writes->Add(old, hash);
      }
    };
    const Deadline deadline = filter.ChunkDeadline();
    ShardWrites::Run(filter, CachedManifest(filter, deadline), deadline, plan);
  }
}

void QueryKeys(FilterState& filter, const std::string_view* keys, size_t count,
               Answer* answers) {
  Status cause;
  for (size_t first = 0; first < count; first += kChunk) {
    const std::vector<uint64_t> hashes =
        HashChunk(filter, keys + first, count - first);
    const Deadline deadline = filter.ChunkDeadline();
    Status status =
        Attempt([&] { QueryChunk(filter, hashes, answers + first, deadline); });
    if (status.ok()) continue;
    cause = std::move(status);
    if (Clock::now() + kRetryPause >= deadline) break;
  }
  if (!cause.ok()) throw Failure(cause);
}

}  // namespace bloomline::redis::internal
