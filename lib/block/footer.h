#ifndef BLOOMLINE_LIB_BLOCK_FOOTER_H_
#define BLOOMLINE_LIB_BLOCK_FOOTER_H_

#include <cstddef>
#include <cstdint>

#include "bloomline/sizing.h"
#include "bloomline/status.h"

// The end of a block: the layer table, if any, and the footer proper.
// docs/format.md gives the bytes.
namespace bloomline::internal {

inline constexpr size_t kFooterBytes = 24;
inline constexpr size_t kLayerEntryBytes = 4;

// Each layer is a tenth of the one before: ten serve Builder::kMaxKeys.
inline constexpr uint32_t kMaxLayers = 16;

struct Footer {
  Layout layout = Layout::kBloom;
  uint32_t key_count = 0;
  uint32_t key_transform = 0;
  uint8_t checks = 0;  // Bloom probes, or a narrow group's fingerprint bits.

  // Only in Layout::kCompact.
  uint16_t wide_share = 0;
  uint8_t layer_count = 0;
  uint32_t layer_buckets[kMaxLayers] = {};

  size_t bytes() const { return kFooterBytes + layer_count * kLayerEntryBytes; }
};

// Fills the last `footer.bytes()` of a block of `size` bytes.
void WriteFooter(const Footer& footer, uint8_t* block, size_t size);

// Succeeds only if the geometry that `*footer` describes fills the block.
Status ReadFooter(const uint8_t* block, size_t size, Footer* footer);

}  // namespace bloomline::internal

#endif  // BLOOMLINE_LIB_BLOCK_FOOTER_H_
