#include "bloomline/budget.h"

#include <new>

#include "bloomline/builder.h"
#include "bloomline/internal/allocation_rule.h"

namespace bloomline {
namespace internal {

double BaseThatFits(const std::vector<FilterDemand>& demands, double total_bits,
                    double floor) noexcept {
  if (demands.empty()) return 0;
  const auto [least, most] =
      std::minmax_element(demands.begin(), demands.end(),
                          [](const FilterDemand& a, const FilterDemand& b) {
                            return a.bonus < b.bonus;
                          });
  double low = floor - most->bonus;
  double high = kMostBudgetBits - least->bonus;
  // Sizings count in thousandths of a bit.
  while (high - low > 1e-4) {
    const double middle = (low + high) / 2;
    double bits = 0;
    for (const FilterDemand& demand : demands) {
      bits += demand.keys *
              std::min(ClampedBits(middle + demand.bonus, floor), demand.most);
    }
    (bits <= total_bits ? low : high) = middle;
  }
  return low;
}

}  // namespace internal

Status AllocateBudget(const TableLoad* tables, size_t count, uint64_t bytes,
                      double min_bits_per_key, Sizing* sizings) noexcept try {
  if (!(min_bits_per_key >= Sizing::kMinBitsPerKey &&
        min_bits_per_key <= internal::kMostBudgetBits)) {
    return {Status::Code::kInvalidArgument,
            "the least bits per key must be between 1 and 24"};
  }
  const double floor = std::round(min_bits_per_key * 1000) / 1000;

  std::vector<internal::FilterDemand> demands(count);
  double all_keys = 0;
  for (size_t i = 0; i < count; ++i) {
    if (!std::isfinite(tables[i].misses) || tables[i].misses < 0) {
      return {Status::Code::kInvalidArgument,
              "a table's misses must be a finite number, and not negative"};
    }
    if (tables[i].keys > Builder::kMaxKeys) {
      return {Status::Code::kLimitExceeded,
              "a filter block holds at most 4 billion keys"};
    }
    const auto keys = static_cast<double>(tables[i].keys);
    demands[i] = {keys, internal::BonusFor(keys, tables[i].misses)};
    all_keys += keys;
  }

  const double payload_bits =
      8 * static_cast<double>(bytes) -
      static_cast<double>(count) *
          (internal::kBlockFooterBits + internal::kBlockLineBits);
  if (payload_bits < all_keys * floor) {
    return {Status::Code::kLimitExceeded,
            "the budget is too small for the least bits per key, and 88 bytes "
            "for each table"};
  }

  const double base = internal::BaseThatFits(demands, payload_bits, floor);
  for (size_t i = 0; i < count; ++i) {
    // Rounded down, so that the total stays within the budget.
    const double bits = std::floor((base + demands[i].bonus) * 1000) / 1000;
    const Status status = Sizing::ForBitsPerKey(
        Layout::kCompact, internal::ClampedBits(bits, floor), &sizings[i]);
    if (!status.ok()) return status;
  }
  return {};
} catch (const std::bad_alloc&) {
  return {Status::Code::kOutOfMemory, "out of memory"};
}

}  // namespace bloomline
