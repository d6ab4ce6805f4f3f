#ifndef BLOOMLINE_LIB_LAYOUTS_COMPACT_PAYLOAD_H_
#define BLOOMLINE_LIB_LAYOUTS_COMPACT_PAYLOAD_H_

#include <memory>

#include "block/layout.h"
#include "layouts/compact/chains.h"

namespace bloomline::internal::compact {

// BlockLayout::Plan(). The payload starts at `max_width`, and can shrink as far
// as `min_width`.
std::unique_ptr<Payload> SolvePayload(const HashStore& hashes, Width min_width,
                                      Width max_width, RoomFor room_for,
                                      const Solver& solver);

}  // namespace bloomline::internal::compact

#endif  // BLOOMLINE_LIB_LAYOUTS_COMPACT_PAYLOAD_H_
