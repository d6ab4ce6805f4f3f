#ifndef BLOOMLINE_LIB_BLOCK_PLAN_H_
#define BLOOMLINE_LIB_BLOCK_PLAN_H_

#include <cstddef>
#include <cstdint>
#include <optional>

#include "bloomline/internal/stored_hashes.h"
#include "bloomline/sizing.h"
#include "compact/solution.h"
#include "hash_store.h"
#include "isa/kernels.h"

namespace bloomline::internal {

// A block whose layout and size are settled, ready to be written.
class BlockPlan {
 public:
  using Geometry = Sizing::Geometry;

  // Borrows `hashes`, which must not change. Throws std::bad_alloc. With a
  // `room_for`, the block grows into the room that its size is given.
  BlockPlan(const HashStore& hashes, const Geometry& geometry,
            const Kernels& kernels, RoomFor room_for = nullptr);
  BlockPlan(const HashStore& hashes, const Sizing& sizing,
            RoomFor room_for = nullptr)
      : BlockPlan(hashes, sizing.geometry_, ActiveKernels(), room_for) {}

  size_t size() const { return size_; }

  // Writes size() bytes.
  void Write(uint32_t key_transform, uint8_t* out) const;

 private:
  const HashStore& hashes_;
  const Kernels& kernels_;
  const uint8_t bloom_probes_;
  uint64_t key_count_;
  size_t size_;
  std::optional<compact::Solution> solution_;  // Empty for Layout::kBloom.
  compact::Width width_ = 0;
};

}  // namespace bloomline::internal

#endif  // BLOOMLINE_LIB_BLOCK_PLAN_H_
