#include "cluster/slots.h"

#include <algorithm>

#include "failure.h"

namespace bloomline::redis::internal {
namespace {

constexpr uint16_t kUnowned = UINT16_MAX;

uint16_t IndexOf(const Address& address, std::vector<Address>* addresses) {
  const size_t index =
      std::find(addresses->begin(), addresses->end(), address) -
      addresses->begin();
  if (index == addresses->size()) addresses->push_back(address);
  return static_cast<uint16_t>(index);
}

}  // namespace

// CRC-16/XMODEM, as the cluster specification has it.
uint16_t SlotOf(std::string_view text) {
  uint32_t crc = 0;
  for (const char byte : text) {
    crc ^= static_cast<uint32_t>(static_cast<uint8_t>(byte)) << 8;
    for (int bit = 0; bit < 8; ++bit) {
      crc = crc << 1 ^ (crc >> 15 & 1) * 0x1021;
    }
  }
  return crc % kSlots;
}

uint32_t TagFor(uint16_t slot) {
  static const std::vector<uint32_t> tags = [] {
    std::vector<uint32_t> found(kSlots, UINT32_MAX);
    for (uint32_t tag = 0, missing = kSlots; missing > 0; ++tag) {
      uint32_t& entry = found[SlotOf(std::to_string(tag))];
      if (entry != UINT32_MAX) continue;
      entry = tag;
      --missing;
    }
    return found;
  }();
  return tags[slot];
}

SlotMap SlotMap::OfOneServer(const Address& address) { return {{address}}; }

SlotMap SlotMap::Parse(const redisReply& reply, const Address& asked) {
  if (LengthOf(reply) == 0) {
    throw Failure(Code::kUnavailable,
                  "Redis at " + asked.ToString() + " has not joined a cluster");
  }
  SlotMap map;
  map.owners.fill(kUnowned);
  for (size_t i = 0; i < LengthOf(reply); ++i) {
    const redisReply& range = ElementOf(reply, i);
    const int64_t first = IntegerOf(ElementOf(range, 0));
    const int64_t last = IntegerOf(ElementOf(range, 1));
    if (i >= kSlots || first < 0 || first > last || last >= kSlots) {
      throw Failure(Code::kUnavailable, "Redis gave an impossible slot range");
    }
    const redisReply& primary = ElementOf(range, 2);
    const redisReply& host = ElementOf(primary, 0);
    const bool same_host = host.type == REDIS_REPLY_NIL || TextOf(host).empty();
    const Address address = {
        same_host ? asked.host : std::string(TextOf(host)),
        static_cast<uint16_t>(IntegerOf(ElementOf(primary, 1)))};
    std::fill_n(&map.owners[first], last - first + 1,
                IndexOf(address, &map.primaries));
  }
  for (uint16_t& owner : map.owners) {
    if (owner == kUnowned) owner = IndexOf(asked, &map.primaries);
  }
  return map;
}

}  // namespace bloomline::redis::internal
