#include "policies.h"

#include <rocksdb/convenience.h>

#include <algorithm>
#include <stdexcept>

#include "bloomline/rocksdb.h"
#include "boost_policy.h"

namespace bloomline::bench {
namespace {

Policy MakePolicy(const std::string& spec, Setting setting) {
  const bool alone = setting == Setting::kFiltersAlone;
  Policy policy{spec, nullptr};
  if (spec == "none") {
    if (alone) throw std::runtime_error("'none' has no filter to measure");
    return policy;
  }
  if (spec.rfind(kBoostPrefix, 0) == 0) {
    if (!alone) throw std::runtime_error("Boost.Bloom runs only in 'filters'");
    policy.filter = NewBoostPolicy(spec);
    return policy;
  }

  rocksdb::ConfigOptions config;
  config.ignore_unsupported_options = false;
  Require(rocksdb::FilterPolicy::CreateFromString(config, spec, &policy.filter),
          "cannot load the policy '" + spec + "'");
  if (policy.filter == nullptr) {
    throw std::runtime_error("'" + spec + "' names no filter policy");
  }
  return policy;
}

}  // namespace

std::vector<Policy> MakePolicies(const std::vector<std::string>& specs,
                                 Setting setting) {
  Require(RegisterFilterPolicies(), "cannot register Bloomline's policies");
  std::vector<Policy> policies;
  for (const std::string& spec : specs) {
    if (std::count(specs.begin(), specs.end(), spec) > 1) {
      throw std::runtime_error("the policy '" + spec + "' is named twice");
    }
    policies.push_back(MakePolicy(spec, setting));
  }
  return policies;
}

rocksdb::BlockBasedTableOptions TableOptionsFor(const Policy& policy) {
  rocksdb::BlockBasedTableOptions table;
  table.filter_policy = policy.filter;
  // Its default changed in 9.2, and it varies the size from filter to filter.
  table.optimize_filters_for_memory = false;
  return table;
}

void Require(const rocksdb::Status& status, const std::string& context) {
  if (!status.ok())
    throw std::runtime_error(context + ": " + status.ToString());
}

}  // namespace bloomline::bench
