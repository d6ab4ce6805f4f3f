#ifndef BLOOMLINE_BENCH_SUBJECTS_POLICIES_H_
#define BLOOMLINE_BENCH_SUBJECTS_POLICIES_H_

#include <rocksdb/filter_policy.h>
#include <rocksdb/status.h>
#include <rocksdb/table.h>

#include <memory>
#include <string>
#include <vector>

#include "bloomline/rocksdb_budget.h"
#include "support/wrong_answer.h"

namespace bloomline::bench {

// What is being compared.
struct Policy {
  bool is_budget() const { return spec.rfind("bloomline.budget", 0) == 0; }

  std::string spec;
  std::shared_ptr<const rocksdb::FilterPolicy> filter;  // Null for "none".
  bool optimizes_for_hits = false;
  size_t prefix_length = 0;  // If set, `filter` holds only these prefixes.
  std::string scan_rule = {};
  bool caches_filters = false;  // And indexes.
};

enum class Setting { kFiltersAlone, kDatabase, kScans };

// Throws if a spec is unknown, faulty, repeated or of no use in `setting`.
std::vector<Policy> MakePolicies(const std::vector<std::string>& specs,
                                 Setting setting);

// The order for a round, in which the policies take turns at going first.
std::vector<Policy> InTurn(std::vector<Policy> policies, size_t round);

// Table options that are the same under every release of RocksDB.
rocksdb::BlockBasedTableOptions TableOptionsFor(const Policy& policy);

// A new budget if `policy` names one, and otherwise null.
std::shared_ptr<FilterBudget> NewBudgetFor(const Policy& policy);

// Names the policy in whatever `work` throws.
template <typename Work>
void Under(const Policy& policy, Work work) try {
  work();
} catch (const WrongAnswer& error) {
  throw WrongAnswer(policy.spec + ": " + error.what());
} catch (const std::runtime_error& error) {
  throw std::runtime_error(policy.spec + ": " + error.what());
}

// Throws `status`, after `context`, unless it is OK.
void Require(const rocksdb::Status& status, const std::string& context);

}  // namespace bloomline::bench

#endif  // BLOOMLINE_BENCH_SUBJECTS_POLICIES_H_
