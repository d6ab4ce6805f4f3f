#ifndef BLOOMLINE_LIB_LAYOUTS_COMPACT_SOLUTION_H_
#define BLOOMLINE_LIB_LAYOUTS_COMPACT_SOLUTION_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "block/footer.h"
#include "layouts/compact/chains.h"
#include "layouts/compact/geometry.h"
#include "primitives/hash_store.h"

namespace bloomline::internal::compact {

// Each layer is a sixth of the one before or less, so 13 serve
// Builder::kMaxKeys.
inline constexpr uint32_t kMaxLayers = kMaxTableSize;

// The solved layers of a filter. Which keys are bumped does not depend on the
// fingerprints, so it can be written at any width up to the one solved for.
class Solution {
 public:
  // Gives nothing if kMaxLayers are too few, which takes crafted hashes. Throws
  // std::bad_alloc.
  static std::optional<Solution> Solve(const HashStore& hashes, Width max_width,
                                       const Solver& solver);

  // The hashes solved for, less the repeats among them.
  uint64_t key_count() const { return key_count_; }

  // The size of the layers and their table.
  size_t Bytes(Width width) const;

  // Writes the layers, and describes them in `footer`.
  void Write(Width width, uint8_t* out, Footer* footer) const;

 private:
  struct SolvedLayer {
    uint32_t buckets;
    std::unique_ptr<uint8_t[]> thresholds;
    std::unique_ptr<uint32_t[]> word_pairs;  // As in struct Chains.
  };

  enum class Outcome { kSolved, kTooManyRepeats, kTooManyLayers };

  explicit Solution(Width max_width) : planes_(NarrowBits(max_width) + 1) {}

  Outcome AddLayers(const HashStore& hashes, const Solver& solver);
  HashStore AddLayer(const HashStore& hashes, const Solver& solver);

  uint32_t planes_;
  uint64_t key_count_ = 0;
  std::vector<SolvedLayer> layers_;
};

}  // namespace bloomline::internal::compact

#endif  // BLOOMLINE_LIB_LAYOUTS_COMPACT_SOLUTION_H_
