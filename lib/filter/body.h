#ifndef BLOOMLINE_LIB_FILTER_BODY_H_
#define BLOOMLINE_LIB_FILTER_BODY_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "bloomline/filter.h"
#include "bloomline/internal/bloom_geometry.h"
#include "bloomline/reader.h"
#include "filter/shape.h"
#include "isa/kernels.h"

namespace bloomline::internal {

// What a Filter points to. As a View it is its own last stage, with the probes
// of its kind, so that the core's kernels serve it without a further call.
struct FilterBody : View {
  const Adders* adders = nullptr;  // Null in a read-only filter.

  filter::Shape shape;
  std::vector<View> stages;  // One for each in `shape`.
  std::vector<std::shared_ptr<const void>> memory;

  // A scalable filter tries to grow when its last stage has this many keys.
  uint64_t grow_at = 0;
  uint64_t max_bytes = 0;
};

namespace filter {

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

// Chooses the probes and adders, and moves `body` to `*active`. Fails only if a
// frozen filter's block does not open.
Status Activate(BodyPtr body, Access access, BodyPtr* active);

// Only for memory that the body owns.
inline uint8_t* MutableBytes(const View& stage) {
  return const_cast<uint8_t*>(stage.layers[0].bytes);
}

inline const uint8_t* Bytes(const View& stage) { return stage.layers[0].bytes; }
inline uint64_t Units(const View& stage) { return stage.layers[0].buckets; }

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
    const uint8_t* piece = Bytes(stage) + done;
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

}  // namespace filter
}  // namespace bloomline::internal

#endif  // BLOOMLINE_LIB_FILTER_BODY_H_
