#include "block/footer.h"

#include <cstring>

#include "bloomline/internal/bits.h"
#include "bloomline/internal/block_magic.h"
#include "bloomline/internal/key_hash.h"
#include "bloomline/version.h"

namespace bloomline::internal {
namespace {

// Offsets in the footer.
constexpr size_t kKeyCountAt = 0;
constexpr size_t kKeyTransformAt = 4;
constexpr size_t kFractionAt = 8;
constexpr size_t kParameterAt = 10;
constexpr size_t kTableSizeAt = 11;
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

// The block's length is the seed, so a block that lost or gained bytes at its
// start fails the check too.
uint32_t Checksum(const uint8_t* block, size_t size, size_t footer_bytes) {
  return static_cast<uint32_t>(
      XXH3_64bits_withSeed(block + size - footer_bytes,
                           footer_bytes - kFooterBytes + kChecksumAt, size));
}

}  // namespace

void WriteFooter(const Footer& footer, uint8_t* block, size_t size) {
  uint8_t* out = block + size - footer.bytes();
  for (uint32_t i = 0; i < footer.table_size; ++i, out += kTableEntryBytes) {
    Store(out, footer.table[i]);
  }
  Store(out + kKeyCountAt, footer.key_count);
  Store(out + kKeyTransformAt, footer.key_transform);
  Store(out + kFractionAt, footer.fraction);
  out[kParameterAt] = footer.parameter;
  out[kTableSizeAt] = footer.table_size;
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
  footer->table_size = in[kTableSizeAt];
  if (in[kVersionAt] == 0 || footer->table_size > kMaxTableSize ||
      footer->bytes() > size ||
      Load<uint32_t>(in + kChecksumAt) !=
          Checksum(block, size, footer->bytes())) {
    return Corruption(
        "the filter block has a damaged footer or the wrong length");
  }
  if (in[kHashAt] != kXxh3) return kUnknownLayoutOrHash;

  footer->layout = static_cast<Layout>(in[kLayoutAt]);
  footer->key_count = Load<uint32_t>(in + kKeyCountAt);
  footer->key_transform = Load<uint32_t>(in + kKeyTransformAt);
  footer->fraction = Load<uint16_t>(in + kFractionAt);
  footer->parameter = in[kParameterAt];
  const size_t payload_bytes = size - footer->bytes();
  for (uint32_t i = 0; i < footer->table_size; ++i) {
    footer->table[i] =
        Load<uint32_t>(block + payload_bytes + i * kTableEntryBytes);
  }
  return {};
}

}  // namespace bloomline::internal
