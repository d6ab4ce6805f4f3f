#include "budget/budget_table_factory.h"

#include <mutex>
#include <new>
#include <optional>
#include <utility>
#include <vector>

#include "budget/opening.h"
#include "engine/forwarding_table_factory.h"
#include "engine/table_options.h"

namespace bloomline::internal {
namespace {

using FactoryPointer = std::unique_ptr<rocksdb::TableFactory>;

FactoryPointer NewFactory(const rocksdb::BlockBasedTableOptions& options) {
  return FactoryPointer(rocksdb::NewBlockBasedTableFactory(options));
}

// Opens and builds each table with options of its own, which it derives from
// the user's.
class BudgetTableFactory final : public ForwardingTableFactory {
 public:
  // Without a `family`, it joins the shared budget that its policy names.
  BudgetTableFactory(FactoryPointer users, std::shared_ptr<Family> family)
      : ForwardingTableFactory(std::move(users)), family_(std::move(family)) {}

  const char* NickName() const override { return kClassName(); }
  static const char* kClassName() { return "bloomline.resizing"; }

  // Null if the policy is no budget, as after SetOptions() has replaced it, or
  // if the budget cannot be started. RocksDB loads each OPTIONS file that it
  // writes, so a budget starts only here, when it is needed.
  std::shared_ptr<Family> family() const noexcept try {
    const rocksdb::BlockBasedTableOptions& table = table_options();
    const Policy* const policy = Policy::Of(&table);
    if (policy == nullptr || !policy->spec().allowance) return nullptr;
    const std::lock_guard lock(mutex_);
    if (family_ == nullptr || family_->budget().spec() != policy->Name()) {
      family_ = std::make_shared<Family>(
          FilterBudget::Shared(policy->Name(), *policy->spec().allowance),
          rocksdb::kDefaultColumnFamilyName,
          std::shared_ptr<const Policy>(table.filter_policy, policy));
      family_->Follow(table);
    }
    return family_;
  } catch (const std::exception&) {
    return nullptr;
  }

  // DB::Open() calls this, with options that may have changed since
  // UseBudget().
  rocksdb::Status ValidateOptions(
      const rocksdb::DBOptions& database,
      const rocksdb::ColumnFamilyOptions& options) const override {
    if (const auto own = family()) own->Follow(database, options);
    if (auto* listener = BudgetListener::In(database))
      listener->Follow(database);
    return ForwardingTableFactory::ValidateOptions(database, options);
  }

  using TableFactory::NewTableReader;
  rocksdb::Status NewTableReader(
      const rocksdb::ReadOptions& read,
      const rocksdb::TableReaderOptions& options,
      std::unique_ptr<rocksdb::RandomAccessFileReader>&& file, uint64_t size,
      std::unique_ptr<rocksdb::TableReader>* reader,
      bool prefetch) const override {
    const std::shared_ptr<Family> own = family();
    if (own == nullptr) {
      return inner().NewTableReader(read, options, std::move(file), size,
                                    reader, prefetch);
    }
    Opening opening(own, table_options(), size);
    FactoryPointer opener = TakeOpener();
    auto& table = *opener->GetOptions<rocksdb::BlockBasedTableOptions>();
    rocksdb::ReadOptions adapted_read = read;
    table = table_options();
    opening.Adapt(&table, &adapted_read);
    rocksdb::Status status = opener->NewTableReader(
        adapted_read, options, std::move(file), size, reader, prefetch);
    table.block_cache = nullptr;
    table.filter_policy = nullptr;
    if (status.ok()) opening.Finish();
    const std::lock_guard lock(mutex_);
    openers_.push_back(std::move(opener));
    return status;
  }

  rocksdb::TableBuilder* NewTableBuilder(
      const rocksdb::TableBuilderOptions& options,
      rocksdb::WritableFileWriter* file) const override {
    const std::shared_ptr<Family> own = family();
    if (own == nullptr) return inner().NewTableBuilder(options, file);
    rocksdb::BlockBasedTableOptions table = table_options();
    table.filter_policy = {own, &own->resizing_policy()};
    // That fills a block's size class, but the stored block is not kept.
    if (own->obstacle() == nullptr) table.optimize_filters_for_memory = false;
#if BLOOMLINE_ROCKSDB_SINCE(9, 6)
    // Without this, a filter partition ends wherever an index partition does,
    // and may be so small that its bookkeeping outweighs its bits. The stored
    // format is the same.
    table.decouple_partitioned_filters = true;
#endif
    return NewFactory(table)->NewTableBuilder(options, file);
  }

#if BLOOMLINE_ROCKSDB_SINCE(9, 8)
  FactoryPointer Clone() const override {
    const std::lock_guard lock(mutex_);
    return std::make_unique<BudgetTableFactory>(inner().Clone(), family_);
  }
#endif

 private:
  // A factory keeps state from one opening to the next, such as what it has
  // charged to the cache for table readers. So they are reused, by one thread
  // at a time.
  FactoryPointer TakeOpener() const {
    const std::lock_guard lock(mutex_);
    if (openers_.empty()) return NewFactory(table_options());
    FactoryPointer opener = std::move(openers_.back());
    openers_.pop_back();
    return opener;
  }

  mutable std::mutex mutex_;
  mutable std::shared_ptr<Family> family_;
  mutable std::vector<FactoryPointer> openers_;
};

}  // namespace

FactoryPointer NewBudgetTableFactory(
    std::shared_ptr<const rocksdb::FilterPolicy> policy) {
  rocksdb::BlockBasedTableOptions table;
  table.filter_policy = std::move(policy);
  return std::make_unique<BudgetTableFactory>(NewFactory(table), nullptr);
}

rocksdb::Status NewBudgetTableFactory(
    const std::shared_ptr<FilterBudget>& budget,
    const rocksdb::DBOptions& database, const std::string& name,
    const rocksdb::ColumnFamilyOptions& options, FactoryPointer* factory) {
  std::unique_ptr<const Policy> made;
  rocksdb::BlockBasedTableOptions table;
  rocksdb::Status status = Policy::Make(budget->spec(), &made);
  if (status.ok()) status = made->CopyTableOptions(options, &table);
  if (!status.ok()) return status;

  const std::shared_ptr<const Policy> policy = std::move(made);
  table.filter_policy = policy;
  const auto family = std::make_shared<Family>(budget, name, policy);
  family->Follow(database, options);
  *factory = std::make_unique<BudgetTableFactory>(NewFactory(table), family);
  return status;
}

rocksdb::Status PutUnderBudget(const std::shared_ptr<FilterBudget>& budget,
                               const rocksdb::DBOptions& database,
                               const std::string& name,
                               rocksdb::ColumnFamilyOptions* options) {
  rocksdb::ColumnFamilyOptions changed = *options;
  // The budget shrinks the last level's filters by itself if lookups only hit,
  // and it can grow them again if they are stored.
  changed.optimize_filters_for_hits = false;
  FactoryPointer factory;
  rocksdb::Status status =
      NewBudgetTableFactory(budget, database, name, changed, &factory);
  if (!status.ok()) return status;
  changed.table_factory = std::move(factory);
  *options = std::move(changed);
  return status;
}

std::shared_ptr<const Family> FamilyOf(
    const rocksdb::ColumnFamilyOptions& options) {
  const auto* const factory =
      options.table_factory
          ? options.table_factory->CheckedCast<BudgetTableFactory>()
          : nullptr;
  return factory != nullptr ? factory->family() : nullptr;
}

}  // namespace bloomline::internal
