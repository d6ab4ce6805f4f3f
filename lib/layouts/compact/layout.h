#ifndef BLOOMLINE_LIB_LAYOUTS_COMPACT_LAYOUT_H_
#define BLOOMLINE_LIB_LAYOUTS_COMPACT_LAYOUT_H_

#include <cstddef>
#include <cstdint>

#include "block/layout.h"
#include "layouts/compact/chains.h"

namespace bloomline::internal::compact {

// Its Parameters are two widths: the least to accept, and the most to use if
// the memory allows.
class CompactLayout final : public BlockLayout {
 public:
  constexpr CompactLayout(const BlockLookups& lookups, const Solver& solver)
      : lookups_(lookups), solver_(solver) {}

  Setting ForRate(double rate) const override;
  Setting ForMemory(uint32_t millibits, double max_rate) const override;
  uint64_t EstimateBytes(Parameters parameters, uint64_t keys) const override;
  size_t EstimateWorkingBytes(size_t hash_bytes,
                              size_t block_bytes) const override;
  HashStore::Filing filing() const override;
  std::unique_ptr<Payload> Plan(const HashStore& hashes, uint64_t key_count,
                                Parameters parameters,
                                RoomFor room_for) const override;
  bool Open(const Footer& footer, const uint8_t* block, size_t size,
            View* view) const override;
  double ExpectedRate(const Footer& footer, size_t size) const override;
  size_t PlanThinning(size_t size, size_t most_bytes,
                      Footer* footer) const override;
  void WriteThinned(const Footer& from, const uint8_t* block, const Footer& to,
                    uint8_t* out) const override;
  std::optional<Coverage> Truncate(size_t size, View* view) const override;

 private:
  BlockLookups lookups_;
  Solver solver_;
};

}  // namespace bloomline::internal::compact

#endif  // BLOOMLINE_LIB_LAYOUTS_COMPACT_LAYOUT_H_
