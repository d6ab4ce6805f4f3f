#include "memory/cache_pools.h"

#include "memory/cache_share.h"

namespace bloomline::internal {
namespace {

// A store that has used this many data blocks without asking any filter is
// taken to be one that only scans. If that is wrong, each filter is read again.
constexpr uint64_t kBlocksOfScansAlone = 50'000;

Allowance Unlimited(Allowance allowance) {
  allowance.bits_per_key = kMostBudgetBits;
  return allowance;
}

}  // namespace

CachePools::CachePools(const Allowance& allowance, FilterPool::Owner& owner)
    : charged_(Unlimited(allowance), owner), resident_(allowance, owner) {
  charged_.SetBitsPerKey(allowance.bits_per_key);
}

void CachePools::Fit(uint64_t capacity, uint64_t room, uint64_t most) {
  traffic_.SetCapacity(capacity);
  room_ = room;
  most_ = most;
  charged_.SetCeiling(most);
}

std::optional<uint64_t> CachePools::Adapt() {
  const bool has_scanned = traffic_.data_blocks() >= kBlocksOfScansAlone;
  resident_.SetBitsPerKey(has_scanned && resident_.lookups() == 0
                              ? std::optional(0.0)
                              : std::nullopt);
  if (has_scanned && charged_.lookups() == 0) charged_.SetBitsPerKey(0);

  const std::optional<BlockDemand> demand =
      traffic_.TakeDemand(charged_.lookups());
  if (!demand || charged_.lookups() == 0) return std::nullopt;
  const CacheRoom room = {static_cast<double>(room_.load()),
                          static_cast<double>(most_.load()),
                          static_cast<double>(charged_.totals().limit)};
  if (const auto bytes = NextFilterBytes(charged_.Waste(), *demand, room)) {
    charged_.SetBytesForNow(*bytes);
  }
  return static_cast<uint64_t>(demand->IndexBytesAt(
      room.total - static_cast<double>(charged_.totals().limit)));
}

}  // namespace bloomline::internal
