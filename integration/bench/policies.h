#ifndef BLOOMLINE_BENCH_POLICIES_H_
#define BLOOMLINE_BENCH_POLICIES_H_

#include <rocksdb/filter_policy.h>
#include <rocksdb/status.h>
#include <rocksdb/table.h>

#include <memory>
#include <string>
#include <vector>

namespace bloomline::bench {

// What is being compared.
struct Policy {
  std::string spec;
  std::shared_ptr<const rocksdb::FilterPolicy> filter;  // Null for "none".
};

enum class Setting { kFiltersAlone, kDatabase };

// Throws if a spec is unknown, faulty, repeated or of no use in `setting`.
std::vector<Policy> MakePolicies(const std::vector<std::string>& specs,
                                 Setting setting);

// Table options that are the same under every release of RocksDB.
rocksdb::BlockBasedTableOptions TableOptionsFor(const Policy& policy);

// Throws `status`, after `context`, unless it is OK.
void Require(const rocksdb::Status& status, const std::string& context);

}  // namespace bloomline::bench

#endif  // BLOOMLINE_BENCH_POLICIES_H_
