#ifndef BLOOMLINE_LIB_CHANGING_CONTAINER_HEADER_H_
#define BLOOMLINE_LIB_CHANGING_CONTAINER_HEADER_H_

#include <array>
#include <cstddef>
#include <cstdint>

#include "bloomline/filter.h"
#include "changing/shape.h"
#include "layouts/bloom/geometry.h"

namespace bloomline::internal::changing {

inline constexpr size_t kFixedHeaderBytes = 32;
inline constexpr size_t kStageEntryBytes = 32;
inline constexpr size_t kTrailerBytes = 8;

// Padded, so that the lines of a mapped file are those of the cache.
constexpr size_t HeaderBytes(size_t stages) {
  return DivideRoundingUp(kFixedHeaderBytes + stages * kStageEntryBytes,
                          bloom::kLineBytes) *
         bloom::kLineBytes;
}

struct ContainerHeader {
  std::array<uint8_t, HeaderBytes(kMaxStages)> bytes = {};
  size_t size = 0;
};

ContainerHeader EncodeHeader(const Shape& shape);

// Reads the start of a container of `size` bytes. Succeeds only if `*shape` is
// valid, fills the container and is within `max_bytes`. Throws std::bad_alloc.
Status ReadHeader(const Filter::Source& source, uint64_t size,
                  uint64_t max_bytes, ContainerHeader* header, Shape* shape);

}  // namespace bloomline::internal::changing

#endif  // BLOOMLINE_LIB_CHANGING_CONTAINER_HEADER_H_
