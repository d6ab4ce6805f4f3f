#ifndef BLOOMLINE_LIB_CHANGING_BODY_H_
#define BLOOMLINE_LIB_CHANGING_BODY_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "bloomline/filter.h"
#include "bloomline/filter_origin.h"
#include "changing/shape.h"
#include "changing/stage.h"
#include "layouts/bloom/geometry.h"
#include "primitives/isa.h"

namespace bloomline::internal {

// What a Filter points to. Its View base is a copy of its last stage, or a
// frozen filter's opened block, so that a lookup reaches its kernel in one
// call.
struct FilterBody : View {
  const changing::Adders* adders = nullptr;  // Null in a read-only filter.

  changing::Shape shape;
  std::vector<View> stages;  // One for each in `shape`.
  std::vector<std::shared_ptr<const void>> memory;

  // A scalable filter tries to grow when its last stage has this many keys.
  uint64_t grow_at = 0;
  uint64_t max_bytes = 0;

  std::mutex file_versions_mutex;
  std::map<uint64_t, KnownVersion> file_versions;  // See filter_origin.h.
};

namespace changing {

using BodyPtr = std::shared_ptr<FilterBody>;

// The next three throw std::bad_alloc.

// A body with zeroed memory of its own. Fill that, then call Activate().
BodyPtr AllocateBody(const Shape& shape, uint64_t max_bytes);

// A body whose stages lie one after another at `bytes`. Call Activate() next.
BodyPtr BorrowBody(const Shape& shape, const uint8_t* bytes,
                   std::shared_ptr<const void> owner);

// Appends an empty stage, or changes nothing.
void AddStage(const StageShape& shape, FilterBody* body);

enum class Access { kReadOnly, kWritable };

// Chooses the lookups and adders, and moves `body` to `*active`. Fails only if
// a frozen filter's block does not open.
Status Activate(BodyPtr body, Access access, BodyPtr* active);

inline constexpr size_t kPieceBytes = size_t{32} << 10;

// Calls `visit(bytes, size)` for a stage's bytes in order, until it fails. Safe
// beside concurrent adds: a piece does not change while it is visited.
template <typename Visit>
Status ForEachPiece(const FilterBody& body, size_t index, const Visit& visit) {
  const View& stage = body.stages[index];
  const bool shared =
      body.shape.kind == FilterKind::kConcurrent && body.adders != nullptr;
  uint64_t copy[kPieceBytes / sizeof(uint64_t)];
  for (size_t done = 0; done < stage.size; done += kPieceBytes) {
    const size_t size = std::min(kPieceBytes, stage.size - done);
    const uint8_t* piece = stage.bytes + done;
    if (shared) {
      const auto* words = reinterpret_cast<const uint64_t*>(piece);
      for (size_t i = 0; i < size / sizeof(uint64_t); ++i) {
        copy[i] = __atomic_load_n(words + i, __ATOMIC_RELAXED);
      }
      piece = reinterpret_cast<const uint8_t*>(copy);
    }
    if (Status status = visit(piece, size); !status.ok()) return status;
  }
  return {};
}

}  // namespace changing
}  // namespace bloomline::internal

#endif  // BLOOMLINE_LIB_CHANGING_BODY_H_
