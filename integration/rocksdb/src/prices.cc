#include "prices.h"

#include <algorithm>
#include <cmath>

#include "bloomline/internal/allocation_rule.h"

namespace bloomline::internal {

Prices::Prices(const Allowance& allowance,
               const std::vector<const FamilyModel*>& families)
    : floor_(allowance.least_bits()) {
  double planned_keys = 0;
  double recalled_keys = 0;
  double recalled_misses = 0;
  for (const FamilyModel* family : families) {
    keys_ += family->keys();
    planned_keys += family->KeysToPlanFor();
    has_ever_shrunk_ |= family->has_ever_shrunk();
    if (const std::optional<double> heat = family->RecalledHeat()) {
      recalled_keys += family->keys();
      recalled_misses += family->keys() * *heat;
    }
  }
  if (recalled_misses > 0) recalled_heat_ = recalled_misses / recalled_keys;
  budget_bits_ = allowance.BitsFor(keys_);

  std::vector<Claim> claims;
  for (const FamilyModel* family : families) {
    for (const TableFile& file : family->files()) {
      const auto keys = static_cast<double>(file.keys);
      if (keys > 0)
        claims.push_back({keys, BonusFor(keys, Misses(file.demand))});
    }
  }
  const double share_for_now =
      allowance.bytes > 0 ? keys_ / std::max(planned_keys, 1.0) : 1;
  base_ = BaseThatFits(claims, share_for_now * budget_bits_, floor_);

  excess_bits_ = -budget_bits_;
  for (const FamilyModel* family : families) {
    for (const TableFile& file : family->files()) {
      excess_bits_ += file.origin == Origin::kBudget
                          ? 8 * static_cast<double>(file.filter_bytes)
                          : static_cast<double>(file.keys) * RightBits(file);
    }
  }
}

double Prices::Misses(const Demand& demand) const {
  return demand.sampled + (demand.uniform + demand.recalled / recalled_heat_) /
                              std::max(keys_, 1.0);
}

double Prices::WantedBits(double keys, const Demand& demand) const {
  return base_ + BonusFor(keys, Misses(demand));
}

double Prices::RightBits(const TableFile& file) const {
  return ClampedBits(WantedBits(static_cast<double>(file.keys), file.demand),
                     floor_);
}

// A file wastes misses x 2^(-bits per key / kBitsPerHalving) reads. This is how
// fast that falls with each bit of memory, which the allocation rule makes the
// same for every file.
double Prices::WorthOfABit() const {
  return std::exp2(-base_ / kBitsPerHalving) * std::log(2.0) / kBitsPerHalving;
}

}  // namespace bloomline::internal
