#include "scans/trailer.h"

#include <cstring>

#include "bloomline/internal/bits.h"
#include "bloomline/internal/key_hash.h"
#include "scans/rule.h"

namespace bloomline::internal {
namespace {

constexpr std::string_view kMagic = "BLSC";
constexpr uint8_t kVersion = 1;

// Offsets in the trailer, which starts with the rule as it lies in memory.
constexpr size_t kChecksumAt = 9;
constexpr size_t kVersionAt = 17;
constexpr size_t kMagicAt = 18;
static_assert(sizeof(ScanRule) == kChecksumAt &&
              kMagicAt + kMagic.size() == kScanTrailerBytes);

uint64_t Checksum(const uint8_t* filter, size_t size) {
  return XXH3_64bits(filter, size - kScanTrailerBytes + kChecksumAt);
}

}  // namespace

uint32_t KeyTransformOf(const ScanRule& rule) {
  return static_cast<uint32_t>(XXH3_64bits(&rule, sizeof(rule))) | 1;
}

void WriteScanTrailer(const ScanRule& rule, uint8_t* filter, size_t size) {
  uint8_t* const trailer = filter + size - kScanTrailerBytes;
  std::memcpy(trailer, &rule, sizeof(rule));
  Store(trailer + kChecksumAt, Checksum(filter, size));
  trailer[kVersionAt] = kVersion;
  std::memcpy(trailer + kMagicAt, kMagic.data(), kMagic.size());
}

Status ReadScanTrailer(std::string_view filter, ScanRule* rule) {
  if (filter.size() < kScanTrailerBytes ||
      filter.substr(filter.size() - kMagic.size()) != kMagic) {
    return {Status::Code::kUnknownFormat,
            "not a Bloomline scan filter, or one that is cut off"};
  }
  const char* const trailer = &filter[filter.size() - kScanTrailerBytes];
  const auto version = static_cast<uint8_t>(trailer[kVersionAt]);
  if (version > kVersion) {
    return {Status::Code::kUnsupported,
            "the scan filter has a newer format version than this release"};
  }
  std::memcpy(static_cast<void*>(rule), trailer, sizeof(*rule));
  if (version == 0 || !IsWellFormed(*rule)) {
    return {Status::Code::kCorruption, "the scan filter's trailer is damaged"};
  }
  return {};
}

bool HasRightChecksum(std::string_view filter) {
  const auto* bytes = reinterpret_cast<const uint8_t*>(filter.data());
  const uint8_t* const trailer = bytes + filter.size() - kScanTrailerBytes;
  return Load<uint64_t>(trailer + kChecksumAt) ==
         Checksum(bytes, filter.size());
}

}  // namespace bloomline::internal
