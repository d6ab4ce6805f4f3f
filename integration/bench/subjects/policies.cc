#include "subjects/policies.h"

#include <rocksdb/convenience.h>

#include <algorithm>
#include <charconv>
#include <stdexcept>

#include "bloomline/rocksdb_scan.h"
#include "subjects/boost_policy.h"

namespace bloomline::bench {
namespace {

bool RemoveSuffix(std::string_view suffix, std::string* spec) {
  if (!rocksdb::Slice(*spec).ends_with(suffix)) return false;
  spec->resize(spec->size() - suffix.size());
  return true;
}

// Takes "none", "prefix:8" or a scan rule.
Policy MakeScanPolicy(const std::string& spec) {
  Policy policy{spec, nullptr};
  constexpr std::string_view kStock = "prefix:";
  if (spec.rfind(kStock, 0) == 0) {
    const char* const end = spec.data() + spec.size();
    const auto [stop, error] =
        std::from_chars(spec.data() + kStock.size(), end, policy.prefix_length);
    if (stop != end || policy.prefix_length == 0) {
      throw std::runtime_error("'" + spec + "' needs a length, as in prefix:8");
    }
    policy.filter.reset(rocksdb::NewBloomFilterPolicy(10));
  } else if (spec != "none") {
    rocksdb::ColumnFamilyOptions unused;
    Require(UseScanFilter(spec, &unused), "cannot use the scan rule");
    policy.scan_rule = spec;
  }
  return policy;
}

Policy MakePolicy(std::string spec, Setting setting) {
  if (setting == Setting::kScans && spec != "bloomline.budget")
    return MakeScanPolicy(spec);
  const bool alone = setting == Setting::kFiltersAlone;
  Policy policy{spec, nullptr};
  if (alone && policy.is_budget()) {
    throw std::runtime_error("a budget runs only in 'db'");
  }
  policy.caches_filters = !alone && RemoveSuffix("+cached", &spec);
  policy.optimizes_for_hits = !alone && RemoveSuffix("+hits", &spec);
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
  // This shows it a comparator, for the runs that open no database.
  Require(policy.filter->ValidateOptions({}, {}), "cannot use '" + spec + "'");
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

std::vector<Policy> InTurn(std::vector<Policy> policies, size_t round) {
  const auto first = static_cast<std::ptrdiff_t>(round % policies.size());
  std::rotate(policies.begin(), policies.begin() + first, policies.end());
  return policies;
}

rocksdb::BlockBasedTableOptions TableOptionsFor(const Policy& policy) {
  rocksdb::BlockBasedTableOptions table;
  table.filter_policy = policy.filter;
  table.cache_index_and_filter_blocks = policy.caches_filters;
  table.whole_key_filtering = policy.prefix_length == 0;
  // Its default changed in 9.2, and it varies the size from filter to filter.
  table.optimize_filters_for_memory = false;
  return table;
}

std::shared_ptr<FilterBudget> NewBudgetFor(const Policy& policy) {
  std::shared_ptr<FilterBudget> budget;
  if (policy.is_budget()) {
    Require(NewFilterBudget(policy.filter->Name(), &budget),
            "cannot make a budget");
  }
  return budget;
}

void Require(const rocksdb::Status& status, const std::string& context) {
  if (!status.ok())
    throw std::runtime_error(context + ": " + status.ToString());
}

}  // namespace bloomline::bench
