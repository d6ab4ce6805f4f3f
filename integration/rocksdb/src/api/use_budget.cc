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
                                 [&](const auto& listener) {
                                   return internal::BudgetListener::Serving(
                                       *budget, listener);
                                 }),
                  listeners.end());
  listeners.push_back(
      std::make_shared<internal::BudgetListener>(budget, *database));
  rocksdb::Status status =
      internal::PutUnderBudget(budget, *database, name, options);
  if (status.ok()) database->listeners = std::move(listeners);
  return status;
}

}  // namespace

rocksdb::Status NewFilterBudget(const std::string& spec,
                                std::shared_ptr<FilterBudget>* budget) try {
  rocksdb::Status status = RegisterFilterPolicies();
  if (!status.ok()) return status;
  if (!internal::Spec::NamesABudget(spec)) {
    return rocksdb::Status::InvalidArgument(
        "Bloomline option '" + spec + "'",
        "expected a budget such as bloomline.budget:5 or "
        "bloomline.budget:512MiB");
  }
  // Making a policy also checks the key transform.
  std::unique_ptr<const internal::Policy> policy;
  status = internal::Policy::Make(spec, &policy);
  if (status.ok()) {
    *budget = std::make_shared<FilterBudget>(spec, *policy->spec().allowance);
  }
  return status;
} catch (const std::system_error& error) {
  return rocksdb::Status::Aborted("cannot start the budget's thread",
                                  error.what());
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
