#include "filter/rebuild.h"

#include "filter/begin_rebuild.h"
#include "filter/key_count.h"
#include "filter/manifest_store.h"
#include "filter/removal.h"
#include "filter/shard_writes.h"
#include "filter/stats.h"
#include "filter/survey.h"

namespace bloomline::redis::internal {
namespace {

// Up to one key in this many lines, commands cost less than an image.
constexpr uint32_t kLinesPerCommand = 32;

}  // namespace

RebuildState::RebuildState(std::shared_ptr<FilterState> filter,
                           const Generation& next)
    : filter_(std::move(filter)),
      id_(next.id()),
      shape_(next.shape()),
      unsent_(shape_.shards) {}

std::shared_ptr<RebuildState> RebuildState::Resume(
    std::shared_ptr<FilterState> filter, std::string_view id) {
  const std::optional<uint64_t> number = ParseId(id);
  if (!number) {
    throw Failure(Code::kInvalidArgument,
                  "a rebuild's id is 16 lower-case hex digits");
  }
  const Snapshot manifest = LoadManifest(*filter, filter->StepDeadline());
  // A committed one takes no more keys, but its commit may be repeated.
  for (const auto* generation : {&manifest->next, &manifest->active}) {
    if (*generation && (*generation)->id() == *number) {
      return std::make_shared<RebuildState>(std::move(filter), **generation);
    }
  }
  FailAsSuperseded();
}

void RebuildState::Add(const std::string_view* keys, size_t count) {
  const bool was_incomplete = std::exchange(is_incomplete_, true);
  has_unsent_ |= count > 0;
  constexpr size_t kAtOnce = 32;  // Their cache misses overlap.
  for (size_t first = 0; first < count; first += kAtOnce) {
    uint64_t hashes[kAtOnce];
    const size_t size = std::min(kAtOnce, count - first);
    for (size_t i = 0; i < size; ++i) {
      hashes[i] = filter_->hash()(keys[first + i]);
      const Place place = shape_.PlaceOf(hashes[i]);
      const std::string& image = unsent_[place.shard].image;
      if (image.empty()) continue;
      __builtin_prefetch(&image[place.offset], 1);
      __builtin_prefetch(&image[place.offset + kLineBytes - 1], 1);
    }
    for (size_t i = 0; i < size; ++i) AddHash(hashes[i]);
  }
  keys_given_ += count;
  is_incomplete_ = was_incomplete;
}

void RebuildState::AddHash(uint64_t hash) {
  const Place place = shape_.PlaceOf(hash);
  Unsent& unsent = unsent_[place.shard];
  if (!unsent.image.empty()) {
    auto* const line = reinterpret_cast<uint8_t*>(&unsent.image[place.offset]);
    shape_.ForEachBit(hash,
                      [&](uint32_t bit) { line[bit / 8] &= ~(1U << bit % 8); });
    return;
  }
  unsent.hashes.push_back(hash);
  if (unsent.hashes.size() * kLinesPerCommand <= shape_.lines_per_shard) return;
  unsent.image.assign(shape_.shard_bytes(), '\xFF');
  for (const uint64_t earlier : std::exchange(unsent.hashes, {})) {
    AddHash(earlier);
  }
}

const Generation& RebuildState::NextOf(const Manifest& manifest) const {
  if (!manifest.next || manifest.next->id() != id_) FailAsSuperseded();
  for (uint32_t shard = 0; shard < shape_.shards; ++shard) {
    if (!manifest.next->HomeOf(shard).lost()) continue;
    throw Failure(Code::kNeedsRebuild,
                  "Redis may have lost part of this rebuild; begin another");
  }
  return *manifest.next;
}

void RebuildState::Flush() {
  if (is_incomplete_) {
    throw Failure(Code::kOutOfMemory,
                  "this rebuild ran out of memory and lacks keys; abort it");
  }
  for (uint32_t first = 0, end = 0; first < shape_.shards; first = end) {
    // Little at once, so that queries are served in between.
    size_t commands = 0;
    size_t bytes = 0;
    for (; end < shape_.shards && commands < kChunk && bytes < (1 << 20);
         ++end) {
      commands += unsent_[end].hashes.size();
      bytes += unsent_[end].image.size();
    }
    if (commands + bytes > 0) Send(first, end);
  }
  has_unsent_ = false;
  NextOf(*LoadManifest(*filter_, filter_->StepDeadline()));
}

void RebuildState::Send(uint32_t first_shard, uint32_t end_shard) {
  const auto plan = [&](const Manifest& manifest, ShardWrites* writes) {
    const Generation& next = NextOf(manifest);
    for (uint32_t shard = first_shard; shard < end_shard; ++shard) {
      const Unsent& unsent = unsent_[shard];
      for (const uint64_t hash : unsent.hashes) writes->Add(next, hash);
      if (!unsent.image.empty()) writes->Merge(next, shard, unsent.image);
    }
  };
  const Deadline deadline = filter_->StepDeadline();
  ShardWrites::Run(*filter_, LoadManifest(*filter_, deadline), deadline, plan);
  for (uint32_t shard = first_shard; shard < end_shard; ++shard) {
    std::exchange(unsent_[shard], {});  // Assigning would keep the memory.
  }
}

std::string RebuildState::Commit(std::optional<uint64_t> min_keys) {
  if (has_unsent_ || is_incomplete_) Flush();
  std::string warning;
  Snapshot switched;
  for (const Deadline deadline = filter_->StepDeadline(); !switched;) {
    CheckTime(deadline);
    Manifest manifest = *LoadManifest(*filter_, deadline);
    // An earlier try may have made the switch, and not heard back.
    if (!manifest.active || manifest.active->id() != id_) {
      const Generation& next = NextOf(manifest);
      bool is_whole = true;
      uint32_t shard = 0;
      for (const Sighting& seen : Survey(*filter_, next, deadline)) {
        // stamp() throws for a node that is down, which no repair would mend.
        is_whole &= seen.stamp() > 0 && seen.IsWholeAt(next.HomeOf(shard));
        ++shard;
      }
      if (!is_whole) {
        RepairManifest(*filter_, manifest, deadline);
        continue;
      }
      if (!is_emptying_) {
        const auto keys = EstimateKeys(*filter_, next, deadline);
        if (!keys) continue;  // As when a later rebuild has just deleted them.
        const KeyCounts counts = {
            *keys, keys_given_,
            manifest.active ? EstimateKeys(*filter_, *manifest.active, deadline)
                            : std::nullopt,
            (manifest.active ? *manifest.active : next)
                .claim()
                .options.capacity};
        warning = CheckKeyCounts(counts, min_keys);
      }
      if (manifest.active) manifest.old.push_back(*manifest.active);
      manifest.active = std::exchange(manifest.next, std::nullopt);
    }
    switched = ReplaceManifest(*filter_, std::move(manifest), deadline);
  }
  // The switch stands even if this fails: the next rebuild tidies up.
  (void)Attempt([&] { RetireOld(*filter_, *switched); });
  return warning;
}

void RebuildState::CommitEmpty() {
  is_emptying_ = true;
  Commit(std::nullopt);
}

void RebuildState::Abort() {
  const Snapshot aborted = ChangeManifest(*filter_, [&](Manifest* manifest) {
    if (manifest->active && manifest->active->id() == id_) FailAsSuperseded();
    if (!manifest->next || manifest->next->id() != id_) return;
    manifest->old.push_back(*std::exchange(manifest->next, std::nullopt));
  });
  RetireOld(*filter_, *aborted);
}

}  // namespace bloomline::redis::internal
