#ifndef BLOOMLINE_ROCKSDB_SRC_STEERING_H_
#define BLOOMLINE_ROCKSDB_SRC_STEERING_H_

#include "family_model.h"
#include "prices.h"
#include "spec.h"

namespace bloomline::internal {

// A column family's present and right filter sizes (see Prices), in bits per
// key.
struct FamilyShare {
  double bits = 0;
  double bits_of_oldest_file = 0;
  double right_bits = 0;
  double right_bits_in_last_run = 0;
};

FamilyShare ShareOf(const FamilyModel& family, const Prices& prices);

struct BlockSize {
  double bits_per_key = 0;  // With the footer. 0 for no filter.
  // The bits per key that the block can take without raising the excess: what
  // the filters that it replaces took, or what its new keys add to the budget.
  double free_bits_per_key = 0;
  // Whether there is room to fill the allocator's size class.
  bool may_grow = false;
};

// Sizes new filter blocks so that the total stays near the budget. Old files
// keep their filters when the misses or the key count change, so only new files
// can correct the total.
class Steering {
 public:
  // `pending_bits` is the excess added by files that `prices` has not seen yet.
  // For `is_saving_up`, see FilterBudget::SavingUp.
  Steering(const Allowance& allowance, const Prices& prices,
           double pending_bits, bool is_saving_up)
      : allowance_(allowance),
        prices_(prices),
        pending_bits_(pending_bits),
        is_saving_up_(is_saving_up) {}

  BlockSize Size(const NewBlock& block, const FamilyModel& family,
                 const FamilyShare& share) const;

 private:
  double AverageBits() const;
  double MostSpareBits(const NewBlock& block) const;
  double SpareForGrowth(const FamilyModel& family,
                        const FamilyShare& share) const;

  const Allowance& allowance_;
  const Prices& prices_;
  const double pending_bits_;
  const bool is_saving_up_;
};

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_STEERING_H_
