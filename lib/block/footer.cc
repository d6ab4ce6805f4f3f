#include "block/footer.h"

#include <cstring>

#include "bloomline/internal/bits.h"
#include "bloomline/internal/block_magic.h"
#include "bloomline/internal/bloom_geometry.h"
#include "bloomline/internal/key_hash.h"
#include "bloomline/version.h"
#include "compact/geometry.h"

namespace bloomline::internal {
namespace {

// Offsets in the footer.
constexpr size_t kKeyCountAt = 0;
constexpr size_t kKeyTransformAt = 4;
constexpr size_t kWideShareAt = 8;
constexpr size_t kChecksAt = 10;
constexpr size_t kLayerCountAt = 11;
constexpr size_t kLayoutAt = 12;
constexpr size_t kHashAt = 13;
constexpr size_t kChecksumAt = 14;
constexpr size_t kVersionAt = 18;
constexpr size_t kMagicAt = 19;
static_assert(kMagicAt + kBlockMagic.size() == kFooterBytes);

constexpr uint8_t kXxh3 = 1;

Status Corruption(const char* message) {
  return {Status::Code::kCorruption, message};
}

// The seed ties the footer to the block's length.
uint32_t Checksum(const uint8_t* block, size_t size, size_t footer_bytes) {
  return static_cast<uint32_t>(
      XXH3_64bits_withSeed(block + size - footer_bytes,
                           footer_bytes - kFooterBytes + kChecksumAt, size));
}

bool IsBloomGeometry(const Footer& footer, size_t payload_bytes) {
  const size_t lines = payload_bytes / bloom::kLineBytes;
  return footer.checks >= 1 && footer.checks <= bloom::kMaxProbes &&
         footer.wide_share == 0 && footer.layer_count == 0 &&
         payload_bytes % bloom::kLineBytes == 0 && lines <= UINT32_MAX &&
         (lines > 0 || footer.key_count == 0);
}

bool IsCompactGeometry(const Footer& footer, size_t payload_bytes) {
  if (footer.checks < 1 || footer.checks > compact::kMaxNarrowBits ||
      footer.layer_count == 0) {
    return false;
  }
  const compact::Width width =
      footer.checks * compact::kOneBit + footer.wide_share;
  size_t bytes = 0;
  for (uint32_t i = 0; i < footer.layer_count; ++i) {
    if (footer.layer_buckets[i] == 0) return false;
    bytes += compact::LayerBytes(footer.layer_buckets[i], width);
  }
  return bytes == payload_bytes;
}

}  // namespace

void WriteFooter(const Footer& footer, uint8_t* block, size_t size) {
  uint8_t* out = block + size - footer.bytes();
  for (uint32_t i = 0; i < footer.layer_count; ++i, out += kLayerEntryBytes) {
    Store(out, footer.layer_buckets[i]);
  }
  Store(out + kKeyCountAt, footer.key_count);
  Store(out + kKeyTransformAt, footer.key_transform);
  Store(out + kWideShareAt, footer.wide_share);
  out[kChecksAt] = footer.checks;
  out[kLayerCountAt] = footer.layer_count;
  out[kLayoutAt] = static_cast<uint8_t>(footer.layout);
  out[kHashAt] = kXxh3;
  Store(out + kChecksumAt, Checksum(block, size, footer.bytes()));
  out[kVersionAt] = kFormatVersion;
  std::memcpy(out + kMagicAt, kBlockMagic.data(), kBlockMagic.size());
}

Status ReadFooter(const uint8_t* block, size_t size, Footer* footer) {
  if (size < kBlockMagic.size() ||
      std::memcmp(block + size - kBlockMagic.size(), kBlockMagic.data(),
                  kBlockMagic.size()) != 0) {
    return {Status::Code::kUnknownFormat,
            "not a Bloomline filter block, or one whose end is cut off"};
  }
  if (size < kFooterBytes) {
    return Corruption("the filter block is shorter than its footer");
  }
  const uint8_t* in = block + size - kFooterBytes;
  if (in[kVersionAt] > kFormatVersion) {
    return {Status::Code::kUnsupported,
            "the filter block has a newer format version than this release"};
  }
  footer->layer_count = in[kLayerCountAt];
  if (in[kVersionAt] == 0 || footer->layer_count > kMaxLayers ||
      footer->bytes() > size ||
      Load<uint32_t>(in + kChecksumAt) !=
          Checksum(block, size, footer->bytes())) {
    return Corruption(
        "the filter block has a damaged footer or the wrong length");
  }

  footer->layout = static_cast<Layout>(in[kLayoutAt]);
  if (in[kHashAt] != kXxh3 || (footer->layout != Layout::kBloom &&
                               footer->layout != Layout::kCompact)) {
    return {Status::Code::kUnsupported,
            "the filter block has a layout or hash unknown to this release"};
  }
  footer->key_count = Load<uint32_t>(in + kKeyCountAt);
  footer->key_transform = Load<uint32_t>(in + kKeyTransformAt);
  footer->wide_share = Load<uint16_t>(in + kWideShareAt);
  footer->checks = in[kChecksAt];
  const size_t payload_bytes = size - footer->bytes();
  for (uint32_t i = 0; i < footer->layer_count; ++i) {
    footer->layer_buckets[i] =
        Load<uint32_t>(block + payload_bytes + i * kLayerEntryBytes);
  }
  if (footer->layout == Layout::kBloom
          ? !IsBloomGeometry(*footer, payload_bytes)
          : !IsCompactGeometry(*footer, payload_bytes)) {
    return Corruption("the filter block's parameters do not fit its length");
  }
  return {};
}

}  // namespace bloomline::internal
