#include "changing/container_header.h"

#include <algorithm>
#include <cstring>

#include "bloomline/internal/key_hash.h"
#include "changing/errors.h"
#include "changing/formats.h"

namespace bloomline::internal::changing {
namespace {

// As in PNG: a transfer in text mode, or of seven bits, changes it.
constexpr uint8_t kMagic[] = {0x89, 'B', 'L', 'F', '\r', '\n', 0x1A, '\n'};
constexpr uint8_t kContainerVersion = 1;

// Offsets in the header.
constexpr size_t kVersionAt = 8;
constexpr size_t kKindAt = 9;
constexpr size_t kHashAt = 10;
constexpr size_t kStageCountAt = 11;
constexpr size_t kHeaderChecksumAt = 12;
constexpr size_t kSizeAt = 16;
constexpr size_t kRateAt = 24;

// Offsets in a stage's entry.
constexpr size_t kBytesAt = 0;
constexpr size_t kCapacityAt = 8;
constexpr size_t kKeysAt = 16;
constexpr size_t kProbesAt = 24;

constexpr Status kCutOff =
    Corruption("the filter is cut off: its header claims more bytes");
constexpr Status kDamagedHeader = Corruption("the filter's header is damaged");

uint32_t HeaderChecksum(ContainerHeader header) {
  Store<uint32_t>(&header.bytes[kHeaderChecksumAt], 0);
  return static_cast<uint32_t>(XXH3_64bits(header.bytes.data(), header.size));
}

Status ReadHeaderBytes(const Filter::Source& source, uint64_t size,
                       ContainerHeader* header) {
  uint8_t* const in = header->bytes.data();
  const size_t first = std::min<uint64_t>(size, kFixedHeaderBytes);
  if (first >= sizeof(kMagic)) {
    if (Status status = source(in, first); !status.ok()) return status;
  }
  if (std::memcmp(in, kMagic, sizeof(kMagic)) != 0) {
    return {Status::Code::kUnknownFormat, "not a saved Bloomline filter"};
  }
  if (first < kFixedHeaderBytes) return kCutOff;
  if (in[kVersionAt] > kContainerVersion) {
    return {Status::Code::kUnsupported,
            "the filter has a newer container version than this release"};
  }
  if (in[kStageCountAt] > kMaxStages) return kDamagedHeader;
  header->size = HeaderBytes(in[kStageCountAt]);
  if (size < header->size) return kCutOff;
  if (Status status = source(in + first, header->size - first); !status.ok()) {
    return status;
  }
  return Load<uint32_t>(in + kHeaderChecksumAt) == HeaderChecksum(*header)
             ? Status()
             : kDamagedHeader;
}

Shape DecodeHeader(const uint8_t* in) {
  Shape shape;
  shape.kind = static_cast<FilterKind>(in[kKindAt]);
  shape.hash = static_cast<HashScheme>(in[kHashAt]);
  const auto rate = Load<uint64_t>(in + kRateAt);
  std::memcpy(&shape.rate, &rate, sizeof(rate));
  for (size_t i = 0; i < in[kStageCountAt]; ++i) {
    const uint8_t* entry = in + kFixedHeaderBytes + i * kStageEntryBytes;
    shape.stages.push_back(
        {Load<uint64_t>(entry + kBytesAt), Load<uint64_t>(entry + kCapacityAt),
         Load<uint64_t>(entry + kKeysAt), Load<uint32_t>(entry + kProbesAt)});
  }
  return shape;
}

}  // namespace

uint64_t ContainerSize(const Shape& shape) {
  return HeaderBytes(shape.stages.size()) + shape.bytes() + kTrailerBytes;
}

ContainerHeader EncodeHeader(const Shape& shape) {
  ContainerHeader header;
  header.size = HeaderBytes(shape.stages.size());
  uint8_t* const out = header.bytes.data();
  std::memcpy(out, kMagic, sizeof(kMagic));
  out[kVersionAt] = kContainerVersion;
  out[kKindAt] = static_cast<uint8_t>(shape.kind);
  out[kHashAt] = static_cast<uint8_t>(shape.hash);
  out[kStageCountAt] = static_cast<uint8_t>(shape.stages.size());
  Store(out + kSizeAt, ContainerSize(shape));
  uint64_t rate;
  std::memcpy(&rate, &shape.rate, sizeof(rate));
  Store(out + kRateAt, rate);
  uint8_t* entry = out + kFixedHeaderBytes;
  for (const StageShape& stage : shape.stages) {
    Store(entry + kBytesAt, stage.bytes);
    Store(entry + kCapacityAt, stage.capacity);
    Store(entry + kKeysAt, stage.keys);
    Store(entry + kProbesAt, stage.probes);
    entry += kStageEntryBytes;
  }
  Store(out + kHeaderChecksumAt, HeaderChecksum(header));
  return header;
}

Status ReadHeader(const Filter::Source& source, uint64_t size,
                  uint64_t max_bytes, ContainerHeader* header, Shape* shape) {
  if (Status status = ReadHeaderBytes(source, size, header); !status.ok()) {
    return status;
  }
  *shape = DecodeHeader(header->bytes.data());
  if (shape->kind > FilterKind::kFrozen || shape->hash > HashScheme::kGuava64) {
    return {Status::Code::kUnsupported,
            "the filter has a kind or hash unknown to this release"};
  }
  // Encoding it again checks the version, the stated size and the padding.
  if (!IsValid(*shape) || EncodeHeader(*shape).bytes != header->bytes) {
    return Corruption("the filter's header has a parameter out of range");
  }
  if (size < ContainerSize(*shape)) return kCutOff;
  if (size > ContainerSize(*shape)) {
    return Corruption("there are stray bytes after the filter");
  }
  return CheckLimit(*shape, max_bytes);
}

}  // namespace bloomline::internal::changing
