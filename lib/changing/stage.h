#ifndef BLOOMLINE_LIB_CHANGING_STAGE_H_
#define BLOOMLINE_LIB_CHANGING_STAGE_H_

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "block/view.h"
#include "bloomline/status.h"

// A stage is one array of bits or counters, held as a View. A scalable filter
// has several, and every other kind has one.
namespace bloomline::internal::changing {

struct StageState {
  uint32_t units;   // See UnitBytes().
  uint32_t probes;  // Bits or counters per key.
};

BLOOMLINE_INLINE uint64_t Units(const View& stage) {
  return StateOf<StageState>(stage).units;
}

BLOOMLINE_INLINE uint32_t ProbesPerKey(const View& stage) {
  return StateOf<StageState>(stage).probes;
}

// Only for memory that the filter owns.
BLOOMLINE_INLINE uint8_t* MutableBytes(const View& stage) {
  return const_cast<uint8_t*>(stage.bytes);
}

// The last argument is `was_new`.
struct Adders {
  Status (*key)(const View&, std::string_view, bool*) noexcept;
  Status (*hash)(const View&, uint64_t, bool*) noexcept;
  Status (*keys)(const View&, const std::string_view*, size_t, bool*) noexcept;
  Status (*hashes)(const View&, const uint64_t*, size_t, bool*) noexcept;
};

// The calls of a blocked stage, for one instruction set.
struct BlockedKernels {
  static const BlockedKernels kPortable, kNeon, kAvx2, kAvx512;

  Lookups lookups;
  Adders adders;
};

}  // namespace bloomline::internal::changing

#endif  // BLOOMLINE_LIB_CHANGING_STAGE_H_
