#ifndef BLOOMLINE_LIB_BLOCK_FOOTER_H_
#define BLOOMLINE_LIB_BLOCK_FOOTER_H_

#include <cstddef>
#include <cstdint>

#include "bloomline/sizing.h"
#include "bloomline/status.h"

// The end of a block: a table of numbers, which may be empty, and the footer
// proper. docs/format.md gives the bytes.
namespace bloomline::internal {

inline constexpr size_t kFooterBytes = 24;
inline constexpr size_t kTableEntryBytes = 4;
inline constexpr uint32_t kMaxTableSize = 16;

struct Footer {
  Layout layout = {};
  uint32_t key_count = 0;
  uint32_t key_transform = 0;

  // The layout says what these mean.
  uint8_t parameter = 0;
  uint16_t fraction = 0;
  uint8_t table_size = 0;
  uint32_t table[kMaxTableSize] = {};

  size_t bytes() const { return kFooterBytes + table_size * kTableEntryBytes; }
};

inline constexpr Status kUnknownLayoutOrHash(
    Status::Code::kUnsupported,
    "the filter block has a layout or hash unknown to this release");

// Fills the last `footer.bytes()` of a block of `size` bytes.
void WriteFooter(const Footer& footer, uint8_t* block, size_t size);

// Checks the magic, the version, the checksum and the hash function. It does
// not check that the layout exists, or that its numbers fit the block.
Status ReadFooter(const uint8_t* block, size_t size, Footer* footer);

}  // namespace bloomline::internal

#endif  // BLOOMLINE_LIB_BLOCK_FOOTER_H_
