#ifndef BLOOMLINE_LIB_API_BUILDER_STATE_H_
#define BLOOMLINE_LIB_API_BUILDER_STATE_H_

#include <cstdint>
#include <optional>

#include "api/block_plan.h"
#include "primitives/hash_store.h"

namespace bloomline::internal {

struct BuilderState {
  explicit BuilderState(Layout layout) : hashes(ModelOf(layout).filing()) {}

  HashStore hashes;
  uint64_t last_hash = 0;  // Meaningless while `hashes` is empty.
  uint64_t hash_sum = 0;   // Shows later whether memory has been damaged.

  RoomFor room_for = nullptr;
  std::optional<BlockPlan> plan;
  uint64_t planned_hashes = 0;  // The plan is stale once there are more.
};

}  // namespace bloomline::internal

#endif  // BLOOMLINE_LIB_API_BUILDER_STATE_H_
