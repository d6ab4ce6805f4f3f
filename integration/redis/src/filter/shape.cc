#include "filter/shape.h"

#include <string>

#include "bloomline/filter.h"
#include "failure.h"

namespace bloomline::redis::internal {

Shape Shape::For(uint64_t capacity, double rate, uint64_t max_bytes) {
  FilterStats plan;
  const bloomline::Status status =
      Filter::Plan({FilterKind::kBlocked, capacity, rate}, &plan);
  if (!status.ok()) {
    throw Failure(static_cast<Code>(status.code()), status.message());
  }
  if (plan.bytes > max_bytes) {
    throw Failure(Code::kLimitExceeded,
                  "the filter would take " + std::to_string(plan.bytes) +
                      " bytes, above the memory limit of " +
                      std::to_string(max_bytes));
  }
  // Enough shards to spread the load, and for the last one to add little.
  constexpr uint64_t kFewestShards = 32;
  size_t allocation = kMaxShardBytes;
  while (allocation > 4096 && allocation * kFewestShards > plan.bytes) {
    allocation /= 2;
  }
  // With Redis's own string header, a shard just fits a power of two.
  const auto lines = static_cast<uint32_t>(allocation / kLineBytes - 2);
  return {static_cast<uint32_t>(bloomline::internal::DivideRoundingUp(
              plan.bytes / kLineBytes, lines)),
          lines, plan.probes};
}

}  // namespace bloomline::redis::internal
