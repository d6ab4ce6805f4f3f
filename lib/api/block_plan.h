#ifndef BLOOMLINE_LIB_API_BLOCK_PLAN_H_
#define BLOOMLINE_LIB_API_BLOCK_PLAN_H_

#include <cstddef>
#include <cstdint>
#include <memory>

#include "bloomline/sizing.h"
#include "dispatch/table.h"

namespace bloomline::internal {

// A block whose layout and size are settled, ready to be written.
class BlockPlan {
 public:
  // Borrows `hashes`, which must not change. Throws std::bad_alloc. With a
  // `room_for`, the block grows to the size that its allocation will have.
  BlockPlan(const HashStore& hashes, const Recipe& recipe,
            const LayoutTable& layouts, RoomFor room_for = nullptr);
  BlockPlan(const HashStore& hashes, const Sizing& sizing, RoomFor room_for)
      : BlockPlan(hashes, sizing.recipe_, ActiveTable<LayoutTable>(),
                  room_for) {}

  size_t size() const { return payload_->bytes() + kFooterBytes; }

  // Writes size() bytes.
  void Write(uint32_t key_transform, uint8_t* out) const;

 private:
  Layout layout_;
  std::unique_ptr<Payload> payload_;
};

}  // namespace bloomline::internal

#endif  // BLOOMLINE_LIB_API_BLOCK_PLAN_H_
