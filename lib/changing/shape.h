#ifndef BLOOMLINE_LIB_CHANGING_SHAPE_H_
#define BLOOMLINE_LIB_CHANGING_SHAPE_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "bloomline/filter_options.h"
#include "bloomline/status.h"

// All that describes a filter but its bits: what a container's header holds.
namespace bloomline::internal::changing {

// The numbers are stored in containers and never change.
enum class HashScheme : uint8_t {
  kXxh3 = 1,
  kGuava32 = 2,  // MURMUR128_MITZ_32, which Guava reads but no longer creates.
  kGuava64 = 3,  // MURMUR128_MITZ_64.
};

// Doubling from one key, a stage passes the largest size before this.
inline constexpr size_t kMaxStages = 48;

inline constexpr uint32_t kCounterBits = 4;

struct StageShape {
  uint64_t bytes = 0;
  uint64_t capacity = 0;
  uint64_t keys = 0;  // Counted only in FilterKind::kScalable.
  uint32_t probes = 0;
};

struct Shape {
  FilterKind kind = FilterKind::kFrozen;
  HashScheme hash = HashScheme::kXxh3;
  double rate = 0;
  std::vector<StageShape> stages;

  uint64_t bytes() const;
};

// The bytes that a hash selects at once: a line, its counters, or a word.
size_t UnitBytes(FilterKind kind);

// Throws std::bad_alloc.
Status PlanShape(const FilterOptions& options, Shape* shape);

// The stage that a scalable filter grows by, unless that would be too large.
std::optional<StageShape> PlanNextStage(const Shape& shape);

// Whether a shape that was read from bytes is safe to use.
bool IsValid(const Shape& shape);

Status CheckLimit(const Shape& shape, uint64_t max_bytes);

}  // namespace bloomline::internal::changing

#endif  // BLOOMLINE_LIB_CHANGING_SHAPE_H_
