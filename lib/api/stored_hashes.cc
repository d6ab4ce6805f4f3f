#include "bloomline/internal/stored_hashes.h"

#include <algorithm>
#include <numeric>

#include "api/builder_state.h"

namespace bloomline::internal {

Status StoredHashes::Prepare(Builder& builder, RoomFor room_for,
                             size_t* size) noexcept {
  if (builder.state_) {
    builder.state_->plan.reset();
    builder.state_->room_for = room_for;
  }
  return builder.Prepare(size);
}

Status StoredHashes::FinishAndKeep(Builder& builder, void* buffer,
                                   size_t capacity, size_t* size) noexcept {
  return builder.Write(buffer, capacity, size);
}

void StoredHashes::ForEachRun(
    const Builder& builder,
    const std::function<void(const uint64_t*, size_t)>& visit) {
  if (builder.state_) builder.state_->hashes.ForEachRun(std::cref(visit));
}

bool StoredHashes::Intact(const Builder& builder) noexcept {
  if (!builder.state_) return true;
  uint64_t sum = 0;
  builder.state_->hashes.ForEachRun([&](const uint64_t* hashes, size_t count) {
    sum = std::accumulate(hashes, hashes + count, sum);
  });
  return sum == builder.state_->hash_sum;
}

size_t StoredHashes::HeldBytes(const Builder& builder) noexcept {
  return builder.state_ ? builder.state_->hashes.allocated_bytes() : 0;
}

size_t StoredHashes::PeakBytes(const Builder& builder) noexcept {
  const size_t held = HeldBytes(builder);
  const Sizing& sizing = builder.sizing_;
  return held + ModelOf(sizing.layout())
                    .EstimateWorkingBytes(
                        held, sizing.EstimateBytes(builder.key_count()));
}

}  // namespace bloomline::internal
