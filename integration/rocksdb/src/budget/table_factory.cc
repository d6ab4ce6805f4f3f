#include "budget/table_factory.h"

#include <new>
#include <utility>
#include <vector>

#include "budget/table_reader.h"
#include "engine/forwarding_table_factory.h"
#include "engine/table_options.h"

namespace bloomline::internal {
namespace {

using FactoryPointer = std::unique_ptr<rocksdb::TableFactory>;

FactoryPointer NewFactory(const rocksdb::BlockBasedTableOptions& options) {
  return FactoryPointer(rocksdb::NewBlockBasedTableFactory(options));
}

// Leaves out what the table options decide. `database` may be null.
void Follow(const rocksdb::DBOptions* database,
            const rocksdb::ColumnFamilyOptions& options,
            FamilySettings* settings) {
  settings->stored.optimizes_for_hits = options.optimize_filters_for_hits;
  settings->stored.is_fifo =
      options.compaction_style == rocksdb::kCompactionStyleFIFO;
  if (database == nullptr) return;
  settings->stored.obstacle = ObstacleIn(*database);
  settings->database = DatabaseSettings(*database);
}

// Opens and builds each table with options of its own, which it derives from
// the user's.
class BudgetTableFactory final : public ForwardingTableFactory {
 public:
  BudgetTableFactory(FactoryPointer users, FamilySettings known)
      : ForwardingTableFactory(std::move(users)), known_(std::move(known)) {}

  // Empty if the policy is no budget, as after SetOptions() has replaced it.
  // With `options`, it goes by those and not by the last that it was shown.
  std::optional<FamilySettings> Settings(
      const rocksdb::ColumnFamilyOptions* options = nullptr,
      const rocksdb::DBOptions* database = nullptr) const {
    const rocksdb::BlockBasedTableOptions& table = table_options();
    const Policy* const policy = Policy::Of(&table);
    if (policy == nullptr || !policy->spec().allowance) return std::nullopt;
    FamilySettings settings = KnownFor(*policy->spec().allowance);
    if (options != nullptr) Follow(database, *options, &settings);
    settings.index_encoding =
        IndexEncodingFor(table, settings.database.reopens_tables);
    StoredFilters& stored = settings.stored;
    stored.policy = {table.filter_policy, policy};
    stored.has_whole_keys = table.whole_key_filtering;
    if (stored.obstacle == nullptr) stored.obstacle = ObstacleIn(table);
    return settings;
  }

  // DB::Open() calls this, with options that may have changed since
  // UseBudget().
  rocksdb::Status ValidateOptions(
      const rocksdb::DBOptions& database,
      const rocksdb::ColumnFamilyOptions& options) const override {
    {
      const MutexLock lock(mutex_);
      Follow(&database, options, &known_);
    }
    return ForwardingTableFactory::ValidateOptions(database, options);
  }

  using TableFactory::NewTableReader;
  rocksdb::Status NewTableReader(
      const rocksdb::ReadOptions& read,
      const rocksdb::TableReaderOptions& options,
      std::unique_ptr<rocksdb::RandomAccessFileReader>&& file, uint64_t size,
      std::unique_ptr<rocksdb::TableReader>* reader,
      bool prefetch) const override {
    const std::optional<FamilySettings> settings = Settings();
    if (!settings || PrivateClassMismatch() != nullptr ||
        TableReaderOptions::Of(options).is_private_reader()) {
      return inner().NewTableReader(read, options, std::move(file), size,
                                    reader, prefetch);
    }
    FactoryPointer opener = TakeOpener();
    auto& table = *opener->GetOptions<rocksdb::BlockBasedTableOptions>();
    table = table_options();
    rocksdb::Status status = OpenBudgetTable(
        *settings, *opener, {read, options, std::move(file), size, prefetch},
        FromRocksDb(reader));
    table.block_cache = nullptr;
    const MutexLock lock(mutex_);
    openers_.push_back(std::move(opener));
    return status;
  }

  rocksdb::TableBuilder* NewTableBuilder(
      const rocksdb::TableBuilderOptions& options,
      rocksdb::WritableFileWriter* file) const override {
    const std::optional<FamilySettings> settings = Settings();
    if (!settings) return inner().NewTableBuilder(options, file);
    rocksdb::BlockBasedTableOptions table = table_options();
    // Memtables take the most of a cache when one is flushed.
    if (const auto cache = SharedCache::Find(table.block_cache.get())) {
      cache->arbiter().MeasurePins();
    }
    const StoredFilters& stored = settings->stored;
    if (stored.policy->spec().written_policy) {
      return inner().NewTableBuilder(options, file);
    }
    table.filter_policy = stored.NewBuildingPolicy(*settings->budget);
    if (stored.obstacle == nullptr) AdaptToThinning(&table);
    Apply(settings->index_encoding, &table);
    return NewFactory(table)->NewTableBuilder(options, file);
  }

 private:
  static void AdaptToThinning(rocksdb::BlockBasedTableOptions* table) {
    // That fills a block's size class, but the stored block is not kept.
    table->optimize_filters_for_memory = false;
    // Nor may it go into the cache.
    if (table->prepopulate_block_cache !=
        rocksdb::BlockBasedTableOptions::PrepopulateBlockCache::kDisable) {
      const auto cache = SharedCache::Of(table->block_cache);
      table->block_cache = {cache, cache->front()};
    }
#if BLOOMLINE_ROCKSDB_SINCE(9, 6)
    // Without this, a filter partition ends wherever an index partition does,
    // and may be so small that its bookkeeping outweighs its bits. The stored
    // format is the same.
    table->decouple_partitioned_filters = true;
#endif
  }

  // A factory that was made by name, or whose spec SetOptions() has changed,
  // joins the shared budget of that size.
  FamilySettings KnownFor(const Allowance& allowance) const {
    const MutexLock lock(mutex_);
    if (known_.budget == nullptr ||
        !(known_.budget->allowance() == allowance)) {
      known_.budget = BudgetState::Shared(allowance);
    }
    return known_;
  }

  FactoryPointer Around(FactoryPointer block_based) const override {
    const MutexLock lock(mutex_);
    return std::make_unique<BudgetTableFactory>(std::move(block_based), known_);
  }

  // A factory keeps state from one opening to the next, such as what it has
  // charged to the cache for table readers. So they are reused, by one thread
  // at a time.
  FactoryPointer TakeOpener() const {
    const MutexLock lock(mutex_);
    if (openers_.empty()) return NewFactory(table_options());
    FactoryPointer opener = std::move(openers_.back());
    openers_.pop_back();
    return opener;
  }

  mutable Mutex mutex_;
  mutable FamilySettings known_ BLOOMLINE_GUARDED_BY(mutex_);
  mutable std::vector<FactoryPointer> openers_ BLOOMLINE_GUARDED_BY(mutex_);
};

}  // namespace

FactoryPointer NewBudgetTableFactory(
    std::shared_ptr<const rocksdb::FilterPolicy> policy) {
  rocksdb::BlockBasedTableOptions table;
  table.filter_policy = std::move(policy);
  return std::make_unique<BudgetTableFactory>(NewFactory(table),
                                              FamilySettings());
}

rocksdb::Status NewBudgetTableFactory(
    const FilterBudget& budget, const rocksdb::DBOptions* database,
    const std::string& name, const rocksdb::ColumnFamilyOptions& options,
    FactoryPointer* factory) {
  std::unique_ptr<const Policy> policy;
  rocksdb::BlockBasedTableOptions table;
  rocksdb::Status status = Policy::Make(budget.spec, &policy);
  if (status.ok()) status = policy->CopyTableOptions(options, &table);
  if (!status.ok()) return status;

  table.filter_policy = std::move(policy);
  FamilySettings known;
  known.budget = budget.state;
  known.name = name;
  Follow(database, options, &known);
  *factory = std::make_unique<BudgetTableFactory>(NewFactory(table), known);
  return status;
}

rocksdb::Status PutUnderBudget(const FilterBudget& budget,
                               const rocksdb::DBOptions* database,
                               const std::string& name,
                               rocksdb::ColumnFamilyOptions* options) {
  rocksdb::ColumnFamilyOptions changed = *options;
  // The budget shrinks the last level's filters by itself if lookups only hit,
  // and it can grow them again if they are stored.
  Spec spec;
  if (Spec::Parse(budget.spec, &spec).ok() && !spec.written_policy) {
    changed.optimize_filters_for_hits = false;
  }
  FactoryPointer factory;
  rocksdb::Status status =
      NewBudgetTableFactory(budget, database, name, changed, &factory);
  if (!status.ok()) return status;
  changed.table_factory = std::move(factory);
  *options = std::move(changed);
  return status;
}

std::optional<FamilySettings> SettingsIn(
    const rocksdb::ColumnFamilyOptions& options,
    const rocksdb::DBOptions* database) {
  // No other forwarding factory is ever put in the user's options.
  const auto* const factory = static_cast<const BudgetTableFactory*>(
      options.table_factory ? ForwardingTableFactory::In(*options.table_factory)
                            : nullptr);
  return factory != nullptr ? factory->Settings(&options, database)
                            : std::nullopt;
}

const char* WhyHalfInForce(const rocksdb::ColumnFamilyOptions& options,
                           const rocksdb::DBOptions* database) {
  const Policy* const policy = Policy::Of(BlockBasedOptionsOf(options));
  if (policy == nullptr || !policy->spec().allowance) return nullptr;
  const std::optional<FamilySettings> settings = SettingsIn(options, database);
  return settings ? settings->stored.WhyHalfInForce() : kNoUseBudget;
}

}  // namespace bloomline::internal
