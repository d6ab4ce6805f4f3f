#include <algorithm>
#include <utility>

#include "bloomline/internal/key_hash.h"
#include "changing/container_header.h"
#include "changing/errors.h"
#include "changing/formats.h"

namespace bloomline::internal::changing {
namespace {

constexpr Status kBadChecksum =
    Corruption("the filter is damaged: its checksum does not match");

class RunningChecksum {
 public:
  explicit RunningChecksum(const ContainerHeader& header) {
    XXH3_64bits_reset(&state_);
    Add(header.bytes.data(), header.size);
  }

  void Add(const uint8_t* bytes, size_t size) {
    XXH3_64bits_update(&state_, bytes, size);
  }

  uint64_t value() const { return XXH3_64bits_digest(&state_); }

 private:
  XXH3_state_t state_ = {};
};

}  // namespace

// The checksum comes last, so that one pass saves even a filter that changes.
Status SaveContainer(const FilterBody& body, const Filter::Sink& sink) {
  const ContainerHeader header = EncodeHeader(body.shape);
  RunningChecksum checksum(header);
  Status status = Write(sink, header.bytes.data(), header.size);
  for (size_t i = 0; status.ok() && i < body.stages.size(); ++i) {
    status = ForEachPiece(body, i, [&](const uint8_t* piece, size_t size) {
      checksum.Add(piece, size);
      return Write(sink, piece, size);
    });
  }
  if (!status.ok()) return status;
  uint8_t trailer[kTrailerBytes];
  Store(trailer, checksum.value());
  return Write(sink, trailer, sizeof(trailer));
}

Status LoadContainer(const Filter::Source& source, uint64_t size,
                     const LoadOptions& options, BodyPtr* body) {
  ContainerHeader header;
  Shape shape;
  Status status = ReadHeader(source, size, options.max_bytes, &header, &shape);
  if (!status.ok()) return status;

  BodyPtr loaded = AllocateBody(shape, options.max_bytes);
  RunningChecksum checksum(header);
  for (const View& stage : loaded->stages) {
    for (size_t done = 0; done < stage.size; done += kPieceBytes) {
      uint8_t* const piece = MutableBytes(stage) + done;
      const size_t bytes = std::min(kPieceBytes, stage.size - done);
      if (status = source(piece, bytes); !status.ok()) return status;
      if (!options.skip_checksum) checksum.Add(piece, bytes);
    }
  }
  uint8_t trailer[kTrailerBytes];
  if (status = source(trailer, sizeof(trailer)); !status.ok()) return status;
  if (!options.skip_checksum && Load<uint64_t>(trailer) != checksum.value()) {
    return kBadChecksum;
  }
  return Activate(std::move(loaded), Access::kWritable, body);
}

Status OpenContainer(std::string_view bytes, const LoadOptions& options,
                     std::shared_ptr<const void> owner, BodyPtr* body) {
  ContainerHeader header;
  Shape shape;
  std::string_view rest = bytes;
  const Status status = ReadHeader(SourceOver(&rest), bytes.size(),
                                   options.max_bytes, &header, &shape);
  if (!status.ok()) return status;

  const auto* const start = reinterpret_cast<const uint8_t*>(bytes.data());
  const size_t covered = bytes.size() - kTrailerBytes;
  if (!options.skip_checksum &&
      Load<uint64_t>(start + covered) != XXH3_64bits(start, covered)) {
    return kBadChecksum;
  }
  return Activate(BorrowBody(shape, start + header.size, std::move(owner)),
                  Access::kReadOnly, body);
}

}  // namespace bloomline::internal::changing
