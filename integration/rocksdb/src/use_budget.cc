#include "use_budget.h"

#include <utility>

#include "budget_listener.h"
#include "filter_budget.h"
#include "policy.h"
#include "registration.h"

namespace bloomline {
namespace internal {
namespace {

using Listeners = std::vector<std::shared_ptr<rocksdb::EventListener>>;

// One listener serves all of a database's families. It is replaced rather than
// changed, as copies of the options share it.
void Listen(const std::shared_ptr<FilterBudget>& budget,
            const std::string& family, std::shared_ptr<Watch> watch,
            Listeners* listeners) {
  BudgetListener::Watches watches = {{family, std::move(watch)}};
  for (std::shared_ptr<rocksdb::EventListener>& listener : *listeners) {
    if (const BudgetListener* earlier = AsListenerOf(*budget, listener)) {
      watches.insert(earlier->watches().begin(), earlier->watches().end());
      listener = std::make_shared<BudgetListener>(budget, std::move(watches));
      return;
    }
  }
  listeners->push_back(
      std::make_shared<BudgetListener>(budget, std::move(watches)));
}

rocksdb::Status Attach(const std::shared_ptr<FilterBudget>& budget,
                       rocksdb::DBOptions* db_options,
                       const std::string& family,
                       rocksdb::ColumnFamilyOptions* options) {
  if (budget == nullptr) {
    return rocksdb::Status::InvalidArgument("the budget is null");
  }
  const rocksdb::BlockBasedTableOptions* current =
      BlockBasedOptionsOf(*options);
  if (current == nullptr) {
    return rocksdb::Status::InvalidArgument(
        "the table format is not block-based");
  }

  auto watch = std::make_shared<Watch>();
  watch->source = Sampler::NewSource();
  watch->first_sample = budget->sampler().count();
  watch->has_partitions = current->partition_filters;
  watch->is_universal =
      options->compaction_style == rocksdb::kCompactionStyleUniversal;
  watch->comparator = options->comparator;
  watch->is_ordered = options->prefix_extractor == nullptr ||
                      ComparesAnyBytes(options->comparator->Name());

  std::unique_ptr<const rocksdb::FilterPolicy> policy;
  rocksdb::Status status = MakePolicy(budget->spec(), &policy, {budget, watch});
  if (!status.ok()) return status;
  rocksdb::BlockBasedTableOptions table = *current;
  table.filter_policy = std::move(policy);
  std::shared_ptr<rocksdb::TableFactory> factory(
      rocksdb::NewBlockBasedTableFactory(table));
  Listen(budget, family, std::move(watch), &db_options->listeners);
  options->table_factory = std::move(factory);
  return status;
}

}  // namespace

rocksdb::Status RefreshBudget(FilterBudget& budget, rocksdb::DB& db) {
  for (const auto& listener : db.GetDBOptions().listeners) {
    if (const BudgetListener* ours = AsListenerOf(budget, listener)) {
      budget.Open(db, ours->watches());
      budget.Refresh(db);
      return rocksdb::Status::OK();
    }
  }
  return rocksdb::Status::InvalidArgument(
      "the database was not opened with this budget",
      "pass its options to UseBudget() first");
}

}  // namespace internal

rocksdb::Status NewFilterBudget(const std::string& spec,
                                std::shared_ptr<FilterBudget>* budget) {
  rocksdb::Status status = RegisterFilterPolicies();
  if (!status.ok()) return status;
  internal::Spec parsed;
  if (!internal::Spec::NamesABudget(spec)) {
    return rocksdb::Status::InvalidArgument(
        "Bloomline option '" + spec + "'",
        "expected a budget such as bloomline.budget:5 or "
        "bloomline.budget:512MiB");
  }
  // Making a policy also checks the key transform.
  std::unique_ptr<const rocksdb::FilterPolicy> policy;
  status = internal::MakePolicy(spec, &policy);
  if (status.ok()) status = internal::Spec::Parse(spec, &parsed);
  if (status.ok()) {
    *budget = std::make_shared<FilterBudget>(spec, *parsed.allowance);
  }
  return status;
}

rocksdb::Status UseBudget(const std::shared_ptr<FilterBudget>& budget,
                          rocksdb::Options* options) {
  return internal::Attach(budget, options, rocksdb::kDefaultColumnFamilyName,
                          options);
}

rocksdb::Status UseBudget(const std::shared_ptr<FilterBudget>& budget,
                          rocksdb::DBOptions* db_options,
                          rocksdb::ColumnFamilyDescriptor* family) {
  return internal::Attach(budget, db_options, family->name, &family->options);
}

}  // namespace bloomline
