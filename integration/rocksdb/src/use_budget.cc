#include "use_budget.h"

#include <rocksdb/listener.h>

#include <utility>

#include "block_sizer.h"
#include "filter_budget.h"
#include "policy.h"
#include "registration.h"

namespace bloomline {
namespace internal {
namespace {

// Tells a budget when a database's files change. Its Name() stays empty, which
// keeps it out of the OPTIONS file.
class BudgetListener final : public rocksdb::EventListener {
 public:
  using Watches = FilterBudget::Watches;

  BudgetListener(std::shared_ptr<FilterBudget> budget, Watches watches)
      : budget_(std::move(budget)), watches_(std::move(watches)) {}

  const char* NickName() const override { return kClassName(); }
  static const char* kClassName() { return "bloomline.budget"; }

  const FilterBudget* budget() const { return budget_.get(); }
  const Watches& watches() const { return watches_; }

  void OnFlushBegin(rocksdb::DB* db,
                    const rocksdb::FlushJobInfo& /*job*/) override {
    PrepareForJob(*db, 0);
  }
  void OnFlushCompleted(rocksdb::DB* db,
                        const rocksdb::FlushJobInfo& /*job*/) override {
    NoteChanges(*db, 1);
  }
  void OnCompactionBegin(rocksdb::DB* db,
                         const rocksdb::CompactionJobInfo& job) override {
    PrepareForJob(*db, job.input_files.size());
  }
  void OnCompactionCompleted(rocksdb::DB* db,
                             const rocksdb::CompactionJobInfo& job) override {
    NoteChanges(*db, job.input_files.size());
  }
  void OnExternalFileIngested(
      rocksdb::DB* db,
      const rocksdb::ExternalFileIngestionInfo& /*file*/) override {
    NoteChanges(*db, 1);
  }

  void OnTableFileCreationStarted(
      const rocksdb::TableFileCreationBriefInfo& file) override {
    Quietly([&] { BlockSizer::SetDatabaseOfThread(file.db_name); });
  }
  void OnTableFileCreated(
      const rocksdb::TableFileCreationInfo& /*file*/) override {
    BlockSizer::SetDatabaseOfThread("");
  }

  // RocksDB has no event for closing a database. But a closing database deletes
  // its own handle of the default column family, so we watch for that.
  void OnColumnFamilyHandleDeletionStarted(
      rocksdb::ColumnFamilyHandle* handle) override {
    Quietly([&] { budget_->Close(handle); });
  }

 private:
  // Swallows exceptions, because none may reach RocksDB. The budget then keeps
  // its earlier estimates.
  template <typename Work>
  static void Quietly(const Work& work) noexcept try {
    work();
  } catch (...) {
  }

  void PrepareForJob(rocksdb::DB& db, size_t input_files) const {
    Quietly([&] {
      budget_->Open(db, watches_);
      budget_->PrepareForJob(db, input_files);
    });
  }

  void NoteChanges(rocksdb::DB& db, size_t files) const {
    Quietly([&] {
      budget_->Open(db, watches_);
      budget_->NoteChanges(db, files);
    });
  }

  const std::shared_ptr<FilterBudget> budget_;
  const Watches watches_;
};

using Listeners = std::vector<std::shared_ptr<rocksdb::EventListener>>;

const BudgetListener* AsListenerOf(
    const FilterBudget& budget,
    const std::shared_ptr<rocksdb::EventListener>& listener) {
  const auto* ours =
      listener ? listener->CheckedCast<BudgetListener>() : nullptr;
  return ours != nullptr && ours->budget() == &budget ? ours : nullptr;
}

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
