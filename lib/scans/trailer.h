#ifndef BLOOMLINE_LIB_SCANS_TRAILER_H_
#define BLOOMLINE_LIB_SCANS_TRAILER_H_

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "bloomline/scan.h"

// A scan filter is a filter block of prefixes, and then a trailer with their
// rule. docs/scan-format.md gives the bytes.
namespace bloomline::internal {

inline constexpr size_t kScanTrailerBytes = 22;

// The key transform of the block. It ties the block to its rule, so a changed
// rule is noticed without reading the whole filter.
uint32_t KeyTransformOf(const ScanRule& rule);

// Fills the end of a filter of `size` bytes, whose block is in place.
void WriteScanTrailer(const ScanRule& rule, uint8_t* filter, size_t size);

// Checks the magic, the version and the rule, but not the checksum.
Status ReadScanTrailer(std::string_view filter, ScanRule* rule);

// ReadScanTrailer() must have accepted `filter`.
bool HasRightChecksum(std::string_view filter);

}  // namespace bloomline::internal

#endif  // BLOOMLINE_LIB_SCANS_TRAILER_H_
