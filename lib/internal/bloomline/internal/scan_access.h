#ifndef BLOOMLINE_INTERNAL_SCAN_ACCESS_H_
#define BLOOMLINE_INTERNAL_SCAN_ACCESS_H_

#include <cstdint>
#include <string_view>

#include "bloomline/scan.h"

namespace bloomline::internal {

enum class ScanAnswer {
  kAbsent,
  kMaybe,
  kTooWide,  // Maybe, as the rule has no prefix to look up for this range.
};

class ScanAccess {
 public:
  // One query in constant time, on bytes that an engine has already verified
  // under a checksum of its own. Only damage to the block's payload goes
  // unnoticed.
  static ScanAnswer Query(std::string_view filter, std::string_view low,
                          std::string_view high) noexcept;

  static uint64_t CountPrefixes(const ScanReader& reader) noexcept {
    return reader.prefixes_.Info().key_count;
  }
};

}  // namespace bloomline::internal

#endif  // BLOOMLINE_INTERNAL_SCAN_ACCESS_H_
