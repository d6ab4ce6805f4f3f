#include "steering.h"

#include <algorithm>
#include <cmath>

#include "bloomline/internal/allocation_rule.h"

namespace bloomline::internal {
namespace {

// An excess of this share of the budget takes one bit per key from new files.
constexpr double kExcessPerBit = 0.022;

// "Spare" bits are those that a file gets above its right size while the
// filters are under the budget. They save few reads and cannot be taken back
// until the file is rewritten, so they are capped, per key, at this.
constexpr double kMostSpareBits = 4;

// The cap where other files will soon need the memory. It is just enough to
// make up for the rounding down of sizes.
constexpr double kFewSpareBits = 0.3;

// At this excess or more, a budget in bytes gives new files no filter, unless
// its spec sets a floor.
constexpr double kExcessForNoFilter = 0.06;

// Filling the allocator's size class can add 25% to a block. That is allowed
// only if the excess would stay below this share of the budget.
constexpr double kExcessForGrowing = 0.05;

// The most bits per key for a file that may never be rewritten, while a budget
// in bytes does not know how many more keys are coming.
constexpr double kMostBitsWhileGrowing = 10;

// The bits per key to add to a new block, negative when over the budget. It
// uses the fourth power so that the usual swing between flushes and compactions
// changes next to nothing, while an excess of 5% sends new files to the floor.
double Correction(double excess) {
  const double bits = std::pow(excess / kExcessPerBit, 4);
  return excess > 0 ? -bits : bits;
}

}  // namespace

FamilyShare ShareOf(const FamilyModel& family, const Prices& prices) {
  FamilyShare share;
  double last_run_keys = 0;
  for (const TableFile& file : family.files()) {
    const auto keys = static_cast<double>(file.keys);
    const double right = keys * prices.RightBits(file);
    share.right_bits += right;
    share.bits +=
        file.origin == Origin::kBudget ? keys * file.bits_per_key() : right;
    if (!file.is_in_last_run) continue;
    share.right_bits_in_last_run += right;
    last_run_keys += keys;
  }
  if (!family.files().empty()) {
    const TableFile& oldest = family.files().front();
    share.bits_of_oldest_file = oldest.origin == Origin::kBudget
                                    ? oldest.bits_per_key()
                                    : prices.RightBits(oldest);
  }
  share.bits /= std::max(family.keys(), 1.0);
  share.right_bits /= std::max(family.keys(), 1.0);
  share.right_bits_in_last_run /= std::max(last_run_keys, 1.0);
  return share;
}

double Steering::AverageBits() const {
  if (allowance_.bytes == 0) return allowance_.bits_per_key;
  return ClampedBits(prices_.budget_bits() / std::max(prices_.keys(), 1.0),
                     allowance_.least_bits());
}

// The most bits per key that a budget in bytes gives to a file that may never
// be rewritten. A family that has never shrunk may still be far from its full
// size, so it gets only as much per key as would let its keys double.
double Steering::SpareForGrowth(const FamilyModel& family,
                                const FamilyShare& share) const {
  const bool is_new = family.keys() == 0;
  if (is_new ? prices_.has_ever_shrunk() : family.has_ever_shrunk()) {
    return kMostBudgetBits;
  }
  const double spare =
      is_new ? -prices_.excess_bits() / std::max(prices_.keys(), 1.0)
             : share.right_bits - share.bits;
  return std::min(spare, kMostBitsWhileGrowing);
}

// How many bits per key a block may get above its right size, to use memory
// that the budget has left.
double Steering::MostSpareBits(const NewBlock& block) const {
  // A rewrite is saving the memory for another file, or this is an external
  // file, which is not counted until it is ingested.
  if (is_saving_up_ || block.level < 0) return 0;
  // Under universal compaction, the next runs will need the unused memory.
  if (block.merges_whole_runs && allowance_.bytes > 0) return 0;
  if (block.merges_whole_runs && block.is_bottommost) return kFewSpareBits;
  // FIFO compaction replaces every file in turn, so generous spare bits would
  // add up and put the filters over the budget later.
  return block.is_never_merged ? kFewSpareBits : kMostSpareBits;
}

BlockSize Steering::Size(const NewBlock& block, const FamilyModel& family,
                         const FamilyShare& share) const {
  const double floor = allowance_.least_bits();
  const std::optional<FamilyModel::Estimate> estimate =
      family.EstimateFor(block);

  // There is no estimate for a file that overlaps no other. It will move to the
  // last level and stay there, so it gets the last run's mean size.
  double wanted =
      family.keys() > 0 ? share.right_bits_in_last_run : AverageBits();
  if (estimate) wanted = prices_.WantedBits(block.keys, estimate->demand);

  double most = kMostBudgetBits;
  if (allowance_.bytes > 0 && (!estimate || block.is_never_merged)) {
    most = SpareForGrowth(family, share);
  }
  most = std::max(std::min(most, wanted + MostSpareBits(block)), floor);

  BlockSize size;
  size.free_bits_per_key = ClampedBits(wanted, floor);
  double budget_bits = prices_.budget_bits();
  if (block.is_flush) {
    size.free_bits_per_key = allowance_.bits_per_key;
    budget_bits += allowance_.bits_per_key * block.keys_of_file;
    if (allowance_.bytes > 0 && block.is_never_merged &&
        family.has_ever_shrunk()) {
      // A full FIFO family drops its oldest file for the new one.
      size.free_bits_per_key = share.bits_of_oldest_file;
    }
  } else if (estimate && estimate->replaced_bits) {
    size.free_bits_per_key = *estimate->replaced_bits;
  }
  const auto excess_with = [&](double bits_per_key) {
    return (prices_.excess_bits() + pending_bits_ +
            block.keys * (bits_per_key - size.free_bits_per_key)) /
           std::max(budget_bits, 1.0);
  };

  // The correction depends on the excess, which depends on this block's size.
  // So bisect for the largest size that its own correction allows.
  double low = floor;
  while (most - low > 1e-3) {
    const double middle = (low + most) / 2;
    (middle <= wanted + Correction(excess_with(middle)) ? low : most) = middle;
  }
  const bool can_afford_floor = allowance_.bytes == 0 || allowance_.floor ||
                                excess_with(floor) < kExcessForNoFilter;
  size.bits_per_key = can_afford_floor ? low : 0;
  size.may_grow = excess_with(1.25 * low) < kExcessForGrowing;
  return size;
}

}  // namespace bloomline::internal
