#include "bloomline/rocksdb.h"
#include "budget/table_factory.h"
#include "engine/release.h"
#include "engine/table_options.h"
#include "policy/policy.h"

namespace bloomline {

rocksdb::Status VerifyFilterPolicy(
    const rocksdb::ColumnFamilyOptions& options) {
  rocksdb::Status status = internal::CheckRocksDbVersion();
  if (!status.ok()) return status;

  const auto* table = internal::BlockBasedOptionsOf(options);
  const internal::Policy* const policy = internal::Policy::Of(table);
  std::string reason;
  if (table == nullptr) {
    reason = "the table format is not block-based";
  } else if (table->filter_policy == nullptr) {
    reason =
        "there is no filter policy; RocksDB drops one that is mistyped or not "
        "yet registered";
  } else if (policy == nullptr) {
    reason = "the filter policy is " + table->filter_policy->GetId();
  } else {
    status = policy->CheckKeyEquality(options);
    const char* const cause = internal::WhyHalfInForce(options);
    if (!status.ok() || cause == nullptr) return status;
    return rocksdb::Status::NotFound("the budget is only half in force", cause);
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
