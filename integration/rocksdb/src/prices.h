#ifndef BLOOMLINE_ROCKSDB_SRC_PRICES_H_
#define BLOOMLINE_ROCKSDB_SRC_PRICES_H_

#include <vector>

#include "family_model.h"
#include "spec.h"

namespace bloomline::internal {

// Applies the allocation rule (see allocation_rule.h) to the live SST files of
// all the families under a budget. A file's "right size" is the bits per key
// that it would get if all of them were written again now.
class Prices {
 public:
  Prices(const Allowance& allowance,
         const std::vector<const FamilyModel*>& families);

  double keys() const { return keys_; }
  bool has_ever_shrunk() const { return has_ever_shrunk_; }  // Any family.
  double budget_bits() const { return budget_bits_; }

  // The "excess": how far the filters are over the budget, negative if they are
  // under it. Files that the budget did not write count as if they had their
  // right size.
  double excess_bits() const { return excess_bits_; }

  double Misses(const Demand& demand) const;  // Per lookup.

  // Both give bits per key. RightBits() is WantedBits() clamped between the
  // floor and kMostBudgetBits.
  double WantedBits(double keys, const Demand& demand) const;
  double RightBits(const TableFile& file) const;

  // The wasted reads per lookup that one more bit saves, wherever it is spent.
  double WorthOfABit() const;

 private:
  double floor_;
  double keys_ = 0;
  bool has_ever_shrunk_ = false;
  double recalled_heat_ = 1;  // The mean over all families.
  double budget_bits_ = 0;
  double base_ = 0;
  double excess_bits_ = 0;
};

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_PRICES_H_
