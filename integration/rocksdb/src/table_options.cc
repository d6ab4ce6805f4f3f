#include <rocksdb/cache.h>
#include <rocksdb/options.h>

#include <utility>

#include "bloomline/rocksdb.h"
#include "policy.h"
#include "registration.h"
#include "spec.h"

namespace bloomline {

rocksdb::Status NewFilterPolicy(
    const std::string& spec,
    std::shared_ptr<const rocksdb::FilterPolicy>* policy) {
  if (internal::Spec::NamesABudget(spec)) {
    return rocksdb::Status::InvalidArgument(
        "'" + spec + "' is a budget", "use NewFilterBudget() and UseBudget()");
  }
  std::unique_ptr<const rocksdb::FilterPolicy> made;
  rocksdb::Status status = RegisterFilterPolicies();
  if (status.ok()) status = internal::MakePolicy(spec, &made);
  if (status.ok()) *policy = std::move(made);
  return status;
}

rocksdb::Status UseFilter(const std::string& spec,
                          rocksdb::BlockBasedTableOptions* options) {
  return NewFilterPolicy(spec, &options->filter_policy);
}

rocksdb::Status UseFilter(const std::string& spec, size_t block_cache_bytes,
                          rocksdb::BlockBasedTableOptions* options) {
  std::shared_ptr<const rocksdb::FilterPolicy> policy;
  rocksdb::Status status = NewFilterPolicy(spec, &policy);
  if (!status.ok()) return status;

  if (block_cache_bytes > 0) {
    rocksdb::LRUCacheOptions cache;
    cache.capacity = block_cache_bytes;
    cache.memory_allocator = NewAlignedAllocator();
    options->block_cache = rocksdb::NewLRUCache(cache);
    options->no_block_cache = false;
  }
  options->filter_policy = std::move(policy);
  return status;
}

rocksdb::Status VerifyFilterPolicy(
    const rocksdb::ColumnFamilyOptions& options) {
  rocksdb::Status status = internal::CheckRocksDbVersion();
  if (!status.ok()) return status;

  const auto* table = internal::BlockBasedOptionsOf(options);
  std::string reason;
  if (table == nullptr) {
    reason = "the table format is not block-based";
  } else if (table->filter_policy == nullptr) {
    reason =
        "there is no filter policy; RocksDB drops one that is mistyped or not "
        "yet registered";
  } else if (!internal::IsOurPolicy(*table->filter_policy)) {
    reason = "the filter policy is " + table->filter_policy->GetId();
  } else if (internal::Spec::NamesABudget(table->filter_policy->Name()) &&
             internal::BudgetOf(options) == nullptr) {
    reason =
        "the budget was loaded by name, and so gives every file the same size; "
        "call UseBudget()";
  } else {
    return status;
  }
  return rocksdb::Status::NotFound("Bloomline is not in force", reason);
}

rocksdb::Status VerifyFilterPolicy(const rocksdb::ColumnFamilyOptions& options,
                                   const std::string& spec) {
  rocksdb::Status status = VerifyFilterPolicy(options);
  if (!status.ok()) return status;
  const std::string in_force =
      internal::BlockBasedOptionsOf(options)->filter_policy->Name();
  if (in_force == spec) return status;
  return rocksdb::Status::NotFound("'" + spec + "' is not in force",
                                   "the filter policy is " + in_force);
}

}  // namespace bloomline
