#ifndef BLOOMLINE_LIB_BUILDER_STATE_H_
#define BLOOMLINE_LIB_BUILDER_STATE_H_

#include <cstdint>
#include <optional>

#include "block/plan.h"
#include "hash_store.h"

namespace bloomline::internal {

struct BuilderState {
  // Layout::kBloom wants order only for the sake of the cache.
  explicit BuilderState(Layout layout)
      : hashes(layout == Layout::kBloom ? HashStore::Filing::kLoose
                                        : HashStore::Filing::kExact) {}

  HashStore hashes;
  uint64_t last_hash = 0;  // Meaningless while `hashes` is empty.
  uint64_t hash_sum = 0;

  RoomFor room_for = nullptr;
  std::optional<BlockPlan> plan;
  uint64_t planned_hashes = 0;  // The plan is stale once there are more.
};

}  // namespace bloomline::internal

#endif  // BLOOMLINE_LIB_BUILDER_STATE_H_
