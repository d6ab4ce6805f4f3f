#ifndef BLOOMLINE_LIB_LAYOUTS_COMPACT_CHAINS_H_
#define BLOOMLINE_LIB_LAYOUTS_COMPACT_CHAINS_H_

#include <cstddef>
#include <cstdint>

#include "layouts/compact/geometry.h"

namespace bloomline::internal::compact {

// The solver holds this many rows of a chain at once, one per bit of a lane.
inline constexpr uint32_t kRowSlots = 32;

// The solver treats fingerprint bits in eights.
inline constexpr uint32_t kPlanesPerPass = 8;

// One call's work for the solver: a run of slices, cut into chains that share
// no column, so that each vector lane can solve its own.
struct Chains {
  // Sorted by cell, with kRowSlots readable rows after the last.
  const Row* rows;
  // Where each cell starts in `rows`, with a bucket for every slice, and then
  // where the last cell ends.
  const uint32_t* cell_starts;
  uint32_t slices;  // At most `length` for each lane.
  uint32_t length;  // Slices per chain.
  uint32_t planes;  // Fingerprint bits to solve for.
  void* scratch;    // Of ScratchBytes(), aligned to 64.

  uint8_t* thresholds;  // Out: one per slice.
  // Out: WordPairs() per slice. A pair has its first word in the low half.
  uint32_t* word_pairs;
};

// A call with at most this many chains is solved in vectors of just that many
// lanes, which are quicker to fill.
inline constexpr uint32_t kFewChains = 4;

struct Solver {
  void (*solve)(const Chains& chains) noexcept;
  uint32_t lanes;  // Chains that one call solves.
};

constexpr size_t WordPairs(size_t planes) {
  return DivideRoundingUp(planes, 2);
}

// Vectors that the solver keeps of each step for back-substitution.
constexpr size_t VectorsPerStep(uint32_t planes) {
  return 3 * kSliceColumns +
         DivideRoundingUp(planes, kPlanesPerPass) * kPlanesPerPass;
}

constexpr size_t ScratchBytes(uint32_t length, uint32_t planes,
                              uint32_t lanes) {
  return length * VectorsPerStep(planes) * lanes * sizeof(uint32_t);
}

}  // namespace bloomline::internal::compact

#endif  // BLOOMLINE_LIB_LAYOUTS_COMPACT_CHAINS_H_
