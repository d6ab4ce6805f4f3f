#include "changing/shape.h"

#include <algorithm>
#include <cmath>

#include "changing/errors.h"
#include "layouts/bloom/geometry.h"
#include "layouts/bloom/model.h"

namespace bloomline::internal::changing {
namespace {

// More than the largest stage holds, and too little to overflow a size.
constexpr uint64_t kMaxCapacity = uint64_t{1} << 44;

// Above this, the textbook formula asks for less than one probe.
constexpr double kMaxClassicRate = 0.5;
constexpr uint32_t kMaxClassicProbes = 255;

// Leaves the last stages' rates within the blocked layout's reach.
constexpr double kMinScalableRate = 1e-6;

// Smaller stages would save no memory, and slow every lookup.
constexpr uint64_t kMinScalableCapacity = 64;

// Guava counts its words in a signed integer, and a block its lines in an
// unsigned one.
bool FitsOneStage(FilterKind kind, uint64_t bytes) {
  return bytes / UnitBytes(kind) <=
         (kind == FilterKind::kClassic ? INT32_MAX : UINT32_MAX);
}

StageShape BlockedStage(FilterKind kind, uint64_t capacity, double rate) {
  const bloom::Density density = bloom::DensityForRate(rate);
  return {bloom::LinesFor(capacity, density.millibits) * UnitBytes(kind),
          capacity, 0, density.probes};
}

// Rounds as Guava does, so that filters from both sides can be merged.
StageShape ClassicStage(uint64_t capacity, double rate) {
  const auto keys = static_cast<double>(capacity);
  const double ln2 = std::log(2.0);
  const double bits = std::floor(-keys * std::log(rate) / (ln2 * ln2));
  return {DivideRoundingUp(static_cast<uint64_t>(bits), 64) * 8, capacity, 0,
          static_cast<uint32_t>(std::max(1L, std::lround(bits / keys * ln2)))};
}

// The shares 8 / ((i + 8)(i + 9)) add up to one. They fall more slowly than a
// geometric series, which keeps the late, large stages cheap.
StageShape ScalableStage(size_t index, uint64_t capacity, double rate) {
  const auto i = static_cast<double>(index);
  return BlockedStage(FilterKind::kScalable, capacity,
                      rate * 8 / ((i + 8) * (i + 9)));
}

Status CheckRate(FilterKind kind, double rate) {
  if (!(rate >= Sizing::kMinRate && rate <= Sizing::kMaxRate)) {
    return InvalidArgument("rate must be between 1e-9 and 0.9");
  }
  if (kind == FilterKind::kClassic && rate > kMaxClassicRate) {
    return InvalidArgument(
        "a classic filter's rate must be between 1e-9 and 0.5");
  }
  if (kind == FilterKind::kScalable && rate < kMinScalableRate) {
    return InvalidArgument(
        "a scalable filter's rate must be between 1e-6 and 0.9");
  }
  return {};
}

bool IsValidStage(FilterKind kind, const StageShape& stage) {
  if (stage.keys != 0 && kind != FilterKind::kScalable) return false;
  if (stage.bytes == 0) return false;
  if (kind == FilterKind::kFrozen) {
    return stage.bytes <= INT64_MAX && stage.capacity == 0 && stage.probes == 0;
  }
  const uint32_t max_probes =
      kind == FilterKind::kClassic ? kMaxClassicProbes : bloom::kMaxProbes;
  return stage.bytes % UnitBytes(kind) == 0 &&
         FitsOneStage(kind, stage.bytes) && stage.capacity >= 1 &&
         stage.capacity <= kMaxCapacity && stage.probes >= 1 &&
         stage.probes <= max_probes;
}

bool IsValidRate(const Shape& shape) {
  if (shape.kind == FilterKind::kFrozen) return shape.rate == 0;
  // One that came from Guava can have any rate.
  if (shape.kind == FilterKind::kClassic) {
    return shape.rate > 0 && shape.rate < 1;
  }
  return CheckRate(shape.kind, shape.rate).ok();
}

}  // namespace

uint64_t Shape::bytes() const {
  uint64_t sum = 0;
  for (const StageShape& stage : stages) sum += stage.bytes;
  return sum;
}

size_t UnitBytes(FilterKind kind) {
  if (kind == FilterKind::kClassic) return sizeof(uint64_t);
  return bloom::kLineBytes * (kind == FilterKind::kCounting ? kCounterBits : 1);
}

Status PlanShape(const FilterOptions& options, Shape* shape) {
  const FilterKind kind = options.kind;
  if (kind < FilterKind::kBlocked || kind > FilterKind::kScalable) {
    return InvalidArgument(
        "kind must be blocked, concurrent, classic, counting or scalable");
  }
  if (Status status = CheckRate(kind, options.rate); !status.ok()) {
    return status;
  }
  const uint64_t capacity =
      std::clamp<uint64_t>(options.capacity, 1, kMaxCapacity);
  StageShape stage;
  if (kind == FilterKind::kClassic) {
    stage = ClassicStage(capacity, options.rate);
  } else if (kind == FilterKind::kScalable) {
    stage = ScalableStage(0, std::max(capacity, kMinScalableCapacity),
                          options.rate);
  } else {
    stage = BlockedStage(kind, capacity, options.rate);
  }
  if (!FitsOneStage(kind, stage.bytes)) {
    return {Status::Code::kLimitExceeded,
            "the capacity is too large: a filter has at most 2^41 bits or "
            "counters, and a classic one 2^37 bits"};
  }
  *shape = {
      kind,
      kind == FilterKind::kClassic ? HashScheme::kGuava64 : HashScheme::kXxh3,
      options.rate,
      {stage}};
  return {};
}

std::optional<StageShape> PlanNextStage(const Shape& shape) {
  const StageShape stage = ScalableStage(
      shape.stages.size(), shape.stages.back().capacity * 2, shape.rate);
  if (shape.stages.size() == kMaxStages ||
      !FitsOneStage(shape.kind, stage.bytes)) {
    return std::nullopt;
  }
  return stage;
}

bool IsValid(const Shape& shape) {
  const size_t max_stages =
      shape.kind == FilterKind::kScalable ? kMaxStages : 1;
  return shape.kind >= FilterKind::kBlocked &&
         shape.hash >= HashScheme::kXxh3 && !shape.stages.empty() &&
         shape.stages.size() <= max_stages &&
         (shape.kind == FilterKind::kClassic) ==
             (shape.hash != HashScheme::kXxh3) &&
         IsValidRate(shape) &&
         std::all_of(shape.stages.begin(), shape.stages.end(),
                     [&](const StageShape& stage) {
                       return IsValidStage(shape.kind, stage);
                     });
}

Status CheckLimit(const Shape& shape, uint64_t max_bytes) {
  if (shape.bytes() <= max_bytes) return {};
  return {Status::Code::kLimitExceeded,
          "the filter is larger than the memory limit"};
}

}  // namespace bloomline::internal::changing
