#ifndef BLOOMLINE_REDIS_CLUSTER_SLOTS_H_
#define BLOOMLINE_REDIS_CLUSTER_SLOTS_H_

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "cluster/address.h"
#include "cluster/protocol.h"

namespace bloomline::redis::internal {

inline constexpr uint32_t kSlots = 16384;

// The slot of a key that has no braces, or of the text between them.
uint16_t SlotOf(std::string_view text);

// The smallest number whose decimal digits have this slot.
uint32_t TagFor(uint16_t slot);

// Which primary serves each slot.
struct SlotMap {
  static SlotMap OfOneServer(const Address& address);

  // From the reply to CLUSTER SLOTS. A slot that nobody serves goes to `asked`,
  // which then says why.
  static SlotMap Parse(const redisReply& reply, const Address& asked);

  const Address& OwnerOf(uint16_t slot) const {
    return primaries[owners[slot]];
  }

  std::vector<Address> primaries;
  std::array<uint16_t, kSlots> owners = {};
};

}  // namespace bloomline::redis::internal

#endif  // BLOOMLINE_REDIS_CLUSTER_SLOTS_H_
