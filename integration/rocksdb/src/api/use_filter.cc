#include <rocksdb/options.h>

#include <utility>

#include "bloomline/rocksdb.h"
#include "bloomline/rocksdb_scan.h"
#include "policy/policy.h"
#include "scans/scan_collector.h"

namespace bloomline {
namespace {

rocksdb::Status NewFixedPolicy(
    const std::string& spec, std::unique_ptr<const internal::Policy>* policy) {
  if (internal::Spec::NamesABudget(spec)) {
    return rocksdb::Status::InvalidArgument(
        "'" + spec + "' is a budget",
        "it needs the database's options too: pass them to UseFilter(), or "
        "call UseBudget()");
  }
  rocksdb::Status status = RegisterFilterPolicies();
  return status.ok() ? internal::Policy::Make(spec, policy) : status;
}

}  // namespace

rocksdb::Status NewFilterPolicy(
    const std::string& spec,
    std::shared_ptr<const rocksdb::FilterPolicy>* policy) {
  std::unique_ptr<const internal::Policy> made;
  rocksdb::Status status = NewFixedPolicy(spec, &made);
  if (status.ok()) *policy = std::move(made);
  return status;
}

rocksdb::Status UseFilter(const std::string& spec,
                          rocksdb::ColumnFamilyOptions* options) {
  std::unique_ptr<const internal::Policy> policy;
  rocksdb::Status status = NewFixedPolicy(spec, &policy);
  if (!status.ok()) return status;
  rocksdb::BlockBasedTableOptions table;
  status = policy->CopyTableOptions(*options, &table);
  if (!status.ok()) return status;
  table.filter_policy = std::move(policy);
  options->table_factory.reset(rocksdb::NewBlockBasedTableFactory(table));
  return status;
}

rocksdb::Status UseFilter(const std::string& spec,
                          rocksdb::BlockBasedTableOptions* options) {
  std::unique_ptr<const internal::Policy> policy;
  rocksdb::Status status = NewFixedPolicy(spec, &policy);
  if (status.ok()) status = policy->CheckReplacing(*options);
  if (status.ok()) options->filter_policy = std::move(policy);
  return status;
}

rocksdb::Status UseScanFilter(const std::string& rule,
                              rocksdb::ColumnFamilyOptions* options) {
  rocksdb::Status status = RegisterFilterPolicies();
  return status.ok() ? internal::SetScanCollector(rule, options) : status;
}

}  // namespace bloomline
