#include <utility>

#include "bloomline/rocksdb_budget.h"
#include "budget/filter_budget.h"
#include "budget/listener.h"
#include "budget/table_factory.h"
#include "policy/policy.h"

namespace bloomline {
namespace {

rocksdb::Status Attach(const std::shared_ptr<FilterBudget>& budget,
                       rocksdb::DBOptions* database, const std::string& name,
                       rocksdb::ColumnFamilyOptions* options) {
  if (budget == nullptr) {
    return rocksdb::Status::InvalidArgument("the budget is null");
  }
  auto listeners = database->listeners;
  if (!internal::BudgetListener::IsIn(*database)) {
    listeners.push_back(std::make_shared<internal::BudgetListener>());
  }
  rocksdb::Status status =
      internal::PutUnderBudget(*budget, database, name, options);
  if (status.ok()) database->listeners = std::move(listeners);
  return status;
}

rocksdb::Status MakeBudget(const std::string& spec, bool is_shared,
                           std::shared_ptr<FilterBudget>* budget) {
  rocksdb::Status status = RegisterFilterPolicies();
  if (!status.ok()) return status;
  if (!internal::Spec::NamesABudget(spec)) {
    return rocksdb::Status::InvalidArgument(
        "Bloomline option '" + spec + "'",
        "expected a budget such as bloomline.budget or "
        "bloomline.budget:512MiB");
  }
  // Making a policy also checks the key transform.
  std::unique_ptr<const internal::Policy> policy;
  status = internal::Policy::Make(spec, &policy);
  if (!status.ok()) return status;
  const internal::Allowance& allowance = *policy->spec().allowance;
  *budget = std::make_shared<FilterBudget>(FilterBudget{
      spec, is_shared ? internal::BudgetState::Shared(allowance)
                      : std::make_shared<internal::BudgetState>(allowance)});
  return status;
}

}  // namespace

rocksdb::Status NewFilterBudget(const std::string& spec,
                                std::shared_ptr<FilterBudget>* budget) {
  return MakeBudget(spec, /*is_shared=*/false, budget);
}

rocksdb::Status GetSharedBudget(const std::string& spec,
                                std::shared_ptr<FilterBudget>* budget) {
  return MakeBudget(spec, /*is_shared=*/true, budget);
}

rocksdb::Status UseFilter(const std::string& spec, rocksdb::Options* options) {
  return UseFilter(spec, options, options);
}

rocksdb::Status UseFilter(const std::string& spec,
                          rocksdb::DBOptions* db_options,
                          rocksdb::ColumnFamilyOptions* options) {
  if (!internal::Spec::NamesABudget(spec)) return UseFilter(spec, options);
  std::shared_ptr<FilterBudget> budget;
  const rocksdb::Status status = GetSharedBudget(spec, &budget);
  return status.ok() ? Attach(budget, db_options,
                              rocksdb::kDefaultColumnFamilyName, options)
                     : status;
}

rocksdb::Status UseBudget(const std::shared_ptr<FilterBudget>& budget,
                          rocksdb::Options* options) {
  return Attach(budget, options, rocksdb::kDefaultColumnFamilyName, options);
}

rocksdb::Status UseBudget(const std::shared_ptr<FilterBudget>& budget,
                          rocksdb::DBOptions* db_options,
                          rocksdb::ColumnFamilyDescriptor* family) {
  return Attach(budget, db_options, family->name, &family->options);
}

}  // namespace bloomline
