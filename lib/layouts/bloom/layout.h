#ifndef BLOOMLINE_LIB_LAYOUTS_BLOOM_LAYOUT_H_
#define BLOOMLINE_LIB_LAYOUTS_BLOOM_LAYOUT_H_

#include <cstddef>
#include <cstdint>

#include "block/layout.h"

namespace bloomline::internal::bloom {

// What a View holds.
struct State {
  uint32_t lines;
  uint32_t probes;
};

struct Kernels {
  BlockLookups lookups;
  // Sets the bits of `count` hashes.
  void (*fill)(const uint64_t* hashes, size_t count, uint32_t probes,
               uint8_t* bytes, uint64_t lines) noexcept;
};

// Its Parameters are the thousandths of a bit per key, and the probes per key.
class BloomLayout final : public BlockLayout {
 public:
  constexpr explicit BloomLayout(const Kernels& kernels) : kernels_(kernels) {}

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

 private:
  Kernels kernels_;
};

}  // namespace bloomline::internal::bloom

#endif  // BLOOMLINE_LIB_LAYOUTS_BLOOM_LAYOUT_H_
