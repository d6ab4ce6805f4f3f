#include "misfits.h"

#include <algorithm>
#include <cmath>

#include "bloomline/internal/allocation_rule.h"
#include "bloomline/sizing.h"

namespace bloomline::internal {
namespace {

double RateAt(Layout layout, double bits_per_key, double keys) {
  // No filter is this small, so the file has none.
  if (bits_per_key < Sizing::kMinBitsPerKey) return 1;
  Sizing sizing;
  (void)Sizing::ForBitsPerKey(
      layout,
      std::clamp(bits_per_key - kBlockFooterBits / keys, Sizing::kMinBitsPerKey,
                 Sizing::kMaxBitsPerKey),
      &sizing);
  return sizing.rate();
}

}  // namespace

double RateOf(const TableFile& file) {
  return RateAt(
      file.origin == Origin::kEarlierBloom ? Layout::kBloom : Layout::kCompact,
      file.bits_per_key(), static_cast<double>(file.keys));
}

std::vector<Misfit> FindMisfits(const FilterBudget::Snapshot& snapshot) {
  const Prices& prices = snapshot.prices;
  std::vector<Misfit> misfits;
  for (const FilterBudget::Family& family : snapshot.families) {
    for (const TableFile& file : family.model->files()) {
      if (file.origin == Origin::kUnread || file.keys == 0) continue;
      const auto keys = static_cast<double>(file.keys);
      const double right = prices.RightBits(file);
      const double surplus = file.bits_per_key() - right;
      // Blocks are rounded to whole cache lines, so allow for that much error.
      const double rounding = kBlockLineBits / keys;
      const bool is_far =
          std::abs(surplus) >= 1 + rounding + kBlockFooterBits / keys ||
          file.bits_per_key() < Sizing::kMinBitsPerKey;
      const bool is_ours = file.origin == Origin::kBudget;
      if (!is_far && !(is_ours && surplus > 0.1 + rounding)) continue;
      const double gain =
          prices.Misses(file.demand) *
              (RateOf(file) - RateAt(Layout::kCompact, right, keys)) +
          prices.WorthOfABit() * keys * surplus;
      misfits.push_back(
          {&family, &file, right, is_far, is_ours ? -surplus * keys : 0, gain});
    }
  }
  return misfits;
}

}  // namespace bloomline::internal
