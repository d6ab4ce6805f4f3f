#ifndef BLOOMLINE_LIB_COMPACT_SOLUTION_H_
#define BLOOMLINE_LIB_COMPACT_SOLUTION_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "block/footer.h"
#include "compact/geometry.h"
#include "hash_store.h"
#include "isa/kernels.h"

namespace bloomline::internal::compact {

// Columns that a large filter has for each key, as measured.
inline constexpr double kColumnsPerKey = 1.025;

// The solved layers of a filter. Which keys are bumped does not depend on the
// fingerprints, so it can be written at any width up to the one solved for.
class Solution {
 public:
  // Gives nothing if kMaxLayers are too few, which takes crafted hashes. Throws
  // std::bad_alloc.
  static std::optional<Solution> Solve(const HashStore& hashes, Width max_width,
                                       const Kernels& kernels);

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
    std::unique_ptr<uint16_t[]> words;  // `planes_` for each slice.
  };

  enum class Outcome { kSolved, kTooManyRepeats, kTooManyLayers };

  explicit Solution(Width max_width) : planes_(NarrowBits(max_width) + 1) {}

  Outcome AddLayers(const HashStore& hashes, const Kernels& kernels);
  HashStore AddLayer(const HashStore& hashes, const Kernels& kernels);

  uint32_t planes_;
  uint64_t key_count_ = 0;
  std::vector<SolvedLayer> layers_;
};

}  // namespace bloomline::internal::compact

#endif  // BLOOMLINE_LIB_COMPACT_SOLUTION_H_
