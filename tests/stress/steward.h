#ifndef BLOOMLINE_TESTS_STRESS_STEWARD_H_
#define BLOOMLINE_TESTS_STRESS_STEWARD_H_

#include <future>
#include <stdexcept>
#include <string>

#include "bloomline/rocksdb_budget.h"
#include "session.h"

namespace bloomline::stress {

// Looks keys up, reports on a budget and rewrites its worst files, on a second
// thread, while the session goes on.
class Steward {
 public:
  Steward(FilterBudget& budget, rocksdb::DB& db, const Life& life,
          uint64_t seed, Ledger* ledger)
      : budget_(budget), db_(db), life_(life), random_(seed), ledger_(ledger) {}

  void StartARound() {
    Await();
    round_ = std::async(std::launch::async, [this] { Round(); });
  }

  // Throws if the last round failed.
  void Await() {
    if (round_.valid()) round_.get();
  }

 private:
  void Round() {
    std::string value;
    for (int i = 0; i < 200; ++i) {
      (void)db_.Get({}, life_.Key(random_.Below(2 * life_.keys), random_),
                    &value);
    }
    BudgetReport report;
    rocksdb::Status status = GetBudgetReport(budget_, db_, &report);
    uint64_t bytes = 0;
    if (status.ok()) {
      status = RewriteWorstFiles(budget_, db_, {}, 128 << 10, &bytes);
      // SetOptions() has switched to another policy.
      if (status.IsInvalidArgument()) return;
    }
    if (!status.ok()) throw std::runtime_error(status.ToString());
    ledger_->rewritten_bytes += bytes;
  }

  FilterBudget& budget_;
  rocksdb::DB& db_;
  const Life& life_;
  Random random_;
  Ledger* ledger_;
  std::future<void> round_;  // Last, so that it ends before the rest goes.
};

}  // namespace bloomline::stress

#endif  // BLOOMLINE_TESTS_STRESS_STEWARD_H_
