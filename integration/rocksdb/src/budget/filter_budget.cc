#include "budget/filter_budget.h"

namespace bloomline::internal {

std::shared_ptr<BudgetState> BudgetState::Shared(const Allowance& allowance) {
  // Never destroyed, as RocksDB's threads may still run during exit().
  static auto* const mutex = new Mutex;
  static auto* const states = new WeakMap<Allowance, BudgetState>;
  const MutexLock lock(*mutex);
  return states->FindOrMake(
      allowance, [&] { return std::make_shared<BudgetState>(allowance); });
}

}  // namespace bloomline::internal
