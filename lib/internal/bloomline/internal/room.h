#ifndef BLOOMLINE_INTERNAL_ROOM_H_
#define BLOOMLINE_INTERNAL_ROOM_H_

#include <cstddef>

namespace bloomline::internal {

// Allocators round a request up. This gives the size that a request for `bytes`
// really takes, so that a block can use all of it for a lower rate.
using RoomFor = size_t (*)(size_t bytes) noexcept;

}  // namespace bloomline::internal

#endif  // BLOOMLINE_INTERNAL_ROOM_H_
