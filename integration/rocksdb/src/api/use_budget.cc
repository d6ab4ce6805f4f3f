#include <algorithm>
#include <system_error>
#include <utility>

#include "bloomline/rocksdb_budget.h"
#include "budget/budget_table_factory.h"
#include "budget/filter_budget.h"
#include "budget/listener.h"
#include "policy/policy.h"

namespace bloomline {
namespace {

rocksdb::Status Attach(const std::shared_ptr<FilterBudget>& budget,
                       rocksdb::DBOptions* database, const std::string& name,
                       rocksdb::ColumnFamilyOptions* options) {
  if (budget == nullptr) {
    return rocksdb::Status::InvalidArgument("the budget is null");
  }
  // An earlier listener is replaced rather than changed, as copies of the
  // options share it.
  auto listeners = database->listeners;
  listeners.erase(std::remove_if(listeners.begin(), listeners.end(),
                                 internal::BudgetListener::Of),
                  listeners.end());
  listeners.push_back(std::make_shared<internal::BudgetListener>(*database));
  rocksdb::Status status =
      internal::PutUnderBudget(budget, *database, name, options);
  if (status.ok()) database->listeners = std::move(listeners);
  return status;
}

template <typename Make>
rocksdb::Status MakeBudget(const std::string& spec, const Make& make,
                           std::shared_ptr<FilterBudget>* budget) try {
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
  if (status.ok()) *budget = make(spec, *policy->spec().allowance);
  return status;
} catch (const std::system_error& error) {
  return rocksdb::Status::Aborted("cannot start the budget's thread",
                                  error.what());
}

}  // namespace

rocksdb::Status NewFilterBudget(const std::string& spec,
                                std::shared_ptr<FilterBudget>* budget) {
  return MakeBudget(
      spec,
      [](const std::string& text, const internal::Allowance& allowance) {
        return std::make_shared<FilterBudget>(text, allowance);
      },
      budget);
}

rocksdb::Status GetSharedBudget(const std::string& spec,
                                std::shared_ptr<FilterBudget>* budget) {
  return MakeBudget(spec, FilterBudget::Shared, budget);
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
