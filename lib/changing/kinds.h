#ifndef BLOOMLINE_LIB_CHANGING_KINDS_H_
#define BLOOMLINE_LIB_CHANGING_KINDS_H_

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "changing/body.h"

// What each kind has of its own. The blocked kind's is in kernels.h.
namespace bloomline::internal::changing {

extern const Lookups kConcurrentLookups;
extern const Adders kConcurrentAdders;

// ORs `from` into `to`, beside concurrent adds and lookups.
void MergeBitsAtomically(const uint8_t* from, size_t size, uint8_t* to);

const Lookups& ClassicLookups(HashScheme scheme);
const Adders& ClassicAdders(HashScheme scheme);

extern const Lookups kCountingLookups;
extern const Adders kCountingAdders;

// Returns false, and changes nothing, if the hash is absent.
bool RemoveCounted(const View& view, uint64_t hash);

// Adds the counters of `from` to those of `to`.
void MergeCounters(const uint8_t* from, size_t size, uint8_t* to);

// Writes one bit for each counter in `size` bytes, set if the counter is.
void CountersToBits(const uint8_t* counters, size_t size, uint8_t* bits);

extern const Lookups kScalableLookups;
extern const Adders kScalableAdders;

inline std::string_view FrozenBlock(const FilterBody& body) {
  return {reinterpret_cast<const char*>(body.stages[0].bytes),
          body.stages[0].size};
}

// Calls `visit(bits, size)` for a stage's bits in order. Counters become bits.
template <typename Visit>
void ForEachPieceOfBits(const FilterBody& body, size_t index,
                        const Visit& visit) {
  uint8_t bits[kPieceBytes / kCounterBits];
  (void)ForEachPiece(body, index, [&](const uint8_t* piece, size_t size) {
    if (body.shape.kind == FilterKind::kCounting) {
      CountersToBits(piece, size, bits);
      visit(bits, size / kCounterBits);
    } else {
      visit(piece, size);
    }
    return Status();
  });
}

}  // namespace bloomline::internal::changing

#endif  // BLOOMLINE_LIB_CHANGING_KINDS_H_
