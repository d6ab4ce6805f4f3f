#include "budget/table_reader.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "bloomline/internal/key_hash.h"
#include "budget/exact_prefixes.h"
#include "budget/seek_iterator.h"
#include "budget/table_call.h"
#include "engine/cache_shards.h"
#include "engine/filter_counters.h"
#include "engine/forwarding_iterator.h"
#include "engine/forwarding_table_reader.h"

namespace bloomline::internal {
namespace {

rocksdb::Slice UserKeyIn(const rocksdb::Slice& internal_key,
                         const OpenTable& table) {
  return {internal_key.data(), internal_key.size() - kInternalKeySuffixBytes -
                                   table.family().timestamp_bytes()};
}

// The ReadOptions for RocksDB's reader: the user's, or a copy in which a
// TableRead can turn checksums on.
class ReadOptionsForCall {
 public:
  explicit ReadOptionsForCall(const rocksdb::ReadOptions& users)
      : users_(users) {
    if (!users.verify_checksums) own_ = users;
  }

  const rocksdb::ReadOptions& get() const { return own_ ? *own_ : users_; }

  TableRead Enter(OpenTable& table) {
    return {table, get(), own_ ? &*own_ : nullptr};
  }

 private:
  const rocksdb::ReadOptions& users_;
  std::optional<rocksdb::ReadOptions> own_;
};

// For an iterator that asks for the filter or the dictionary as it moves.
class CallingIterator final : public ForwardingIterator {
 public:
  // `make` returns RocksDB's iterator for the ReadOptions that it is given.
  // `exact_prefixes` is null unless only seeks to those are to be filtered.
  template <typename Make>
  CallingIterator(OpenTable& table, const rocksdb::ReadOptions& read,
                  const rocksdb::SliceTransform* exact_prefixes,
                  const rocksdb::Arena* arena, const Make& make)
      : table_(table),
        read_(read),
        exact_prefixes_(exact_prefixes),
        is_in_arena_(arena != nullptr) {
    const TableRead call = read_.Enter(table_);
    inner_ = make(read_.get());
  }
  ~CallingIterator() override {
    if (is_in_arena_) {
      inner_->~InternalIterator();
    } else {
      delete inner_;
    }
  }

  void SeekToFirst() override { Call(&InternalIterator::SeekToFirst); }
  void SeekToLast() override { Call(&InternalIterator::SeekToLast); }
  void Seek(const rocksdb::Slice& target) override {
    SeekTo(&InternalIterator::Seek, target);
  }
  void SeekForPrev(const rocksdb::Slice& target) override {
    SeekTo(&InternalIterator::SeekForPrev, target);
  }
  void Next() override { Call(&InternalIterator::Next); }
  bool NextAndGetResult(IterateResult* result) override {
    return Call(&InternalIterator::NextAndGetResult, result);
  }
  void Prev() override { Call(&InternalIterator::Prev); }
  bool PrepareValue() override { return Call(&InternalIterator::PrepareValue); }

 private:
  void PrepareScans(const Opaque* scans) override {
    const TableRead call = read_.Enter(table_);
    ForwardingIterator::PrepareScans(scans);
  }

  void SeekTo(void (InternalIterator::*seek)(const rocksdb::Slice&),
              const rocksdb::Slice& target) {
    {
      TableRead call = read_.Enter(table_);
      if (exact_prefixes_ != nullptr &&
          !IsExactPrefix(*exact_prefixes_, UserKeyIn(target, table_))) {
        call.SkipFilters();
      }
      (inner_->*seek)(target);
    }
    table_.family().StepIfDue();
  }

  template <typename Result, typename... Parameters, typename... Arguments>
  Result Call(Result (InternalIterator::*method)(Parameters...),
              const Arguments&... arguments) {
    const TableRead call = read_.Enter(table_);
    return (inner_->*method)(arguments...);
  }

  OpenTable& table_;
  ReadOptionsForCall read_;
  const rocksdb::SliceTransform* const exact_prefixes_;
  const bool is_in_arena_;
};

class BudgetTableReader final
    : public ForwardingTableReader<BudgetTableReader> {
 public:
  BudgetTableReader(std::shared_ptr<OpenFamily> family,
                    const TableReaderOptions& options, bool pins_whole_blocks)
      : table_(std::move(family), options.cur_file_num, options.level,
               pins_whole_blocks) {}

  ~BudgetTableReader() override {
    table_.Close();
    const TableRead call = Enter();
    delete table_.reader();
  }

  OpenTable& table() { return table_; }
  TableReader& stock() const { return *table_.reader(); }

  TableRead Enter() { return TableRead(table_); }

  rocksdb::Status Get(const rocksdb::ReadOptions& read,
                      const rocksdb::Slice& key, rocksdb::GetContext* context,
                      const rocksdb::SliceTransform* prefixes,
                      bool skip_filters) override {
    OpenFamily& family = table_.family();
    family.StepIfDue();
    FileFilter* const filter = skip_filters ? nullptr : table_.ready_filter();
    if (filter != nullptr &&
        !table_.MayMatch(*filter, UserKeyIn(key, table_))) {
      CountUsefulFilter(family.statistics(), table_.level(), 1);
      return rocksdb::Status::OK();
    }
    return GetFromFile(read, key, context, prefixes, skip_filters,
                       /*is_answered=*/filter != nullptr);
  }

  rocksdb::Status MultiGetFilter(const rocksdb::ReadOptions& read,
                                 const rocksdb::SliceTransform* prefixes,
                                 KeyRange* keys) override {
    table_.family().StepIfDue();
    ReadOptionsForCall options(read);
    const TableRead call = options.Enter(table_);
    return stock().MultiGetFilter(options.get(), prefixes, keys);
  }

  void MultiGet(const rocksdb::ReadOptions& read, const KeyRange* keys,
                const rocksdb::SliceTransform* prefixes,
                bool skip_filters) override {
    OpenFamily& family = table_.family();
    family.StepIfDue();
    FileFilter* const filter = skip_filters ? nullptr : table_.ready_filter();
    std::optional<TableRead::Batch> batch;
    if (filter != nullptr && BatchKeys::can_be_read()) {
      auto& [own, answers] = batch.emplace(keys);
      table_.MayMatch(*filter, own.count, own.keys.data(), answers.data());
      if (std::count(answers.begin(), answers.begin() + own.count, true) == 0) {
        return CountUsefulFilter(family.statistics(), table_.level(),
                                 own.count);
      }
    }

    ReadOptionsForCall options(read);
    TableRead call = options.Enter(table_);
    if (batch) {
      call.SetAnswered(&*batch);
    } else if (filter != nullptr) {
      call.ConfirmKeysIn(keys);
    }
    stock().MultiGet(options.get(), keys, prefixes, skip_filters);

    // Without a filter's answers, we can only tell which blocks are still
    // pinned for a value that was found in them. The others count as wasted.
    Prober* const prober =
        !skip_filters && !call.is_answered() && call.data_blocks_used > 0
            ? Prober::OfThisThread()
            : nullptr;
    if (prober == nullptr) return;
    prober->unseen_lookups += call.data_blocks_used;
    prober->other_wasted_reads += static_cast<float>(std::max<int64_t>(
        int64_t{call.data_blocks_used} - call.blocks_held, 0));
    family.pool().CountProbes(*prober, call.data_blocks_used);
  }

  InternalIterator* NewIterator(const rocksdb::ReadOptions& read,
                                const rocksdb::SliceTransform* prefixes,
                                rocksdb::Arena* arena, bool skip_filters,
                                Caller caller, size_t compaction_readahead_size,
                                bool allow_unprepared_value) override {
    const bool has_prefix_mode =
        prefixes != nullptr &&
        (!read.total_order_seek || read.auto_prefix_mode ||
         read.prefix_same_as_start);
    const rocksdb::SliceTransform* const exact_prefixes =
        has_prefix_mode && FiltersOnlyExactPrefixes(*prefixes) ? prefixes
                                                               : nullptr;
    // Without our cache in front, we cannot answer in a filter's place.
    skip_filters |=
        exact_prefixes != nullptr && table_.family().cache().front() == nullptr;
    const auto open =
        [this, &read, prefixes, exact_prefixes, has_prefix_mode, skip_filters,
         caller, compaction_readahead_size,
         allow_unprepared_value](rocksdb::Arena* place) -> InternalIterator* {
      const auto make = [&](const rocksdb::ReadOptions& options) {
        return stock().NewIterator(options, prefixes, place, skip_filters,
                                   caller, compaction_readahead_size,
                                   allow_unprepared_value);
      };
      if ((has_prefix_mode && !skip_filters) || table_.may_hold_dictionary()) {
        return NewIteratorIn<CallingIterator>(place, table_, read,
                                              exact_prefixes, place, make);
      }
      const TableRead call = Enter();
      return make(read);
    };
    if (!ServesDbIterator(caller, allow_unprepared_value) ||
        !table_.family().AllowsSeekFilters(
            WhyNoPlaceholders(read, has_prefix_mode))) {
      return open(arena);
    }
    return NewIteratorIn<SeekIterator<decltype(open)>>(arena, table_, read,
                                                       open);
  }

  size_t ApproximateMemoryUsage() const override {
    return stock().ApproximateMemoryUsage() + table_.UnchargedBytes();
  }

 private:
  // A "maybe" of ours still goes through RocksDB's own check of the filter, so
  // that RocksDB counts it, and counts it again if it was true.
  __attribute__((noinline)) rocksdb::Status GetFromFile(
      const rocksdb::ReadOptions& read, const rocksdb::Slice& key,
      rocksdb::GetContext* context, const rocksdb::SliceTransform* prefixes,
      bool skip_filters, bool is_answered) {
    const OpenFamily& family = table_.family();
    ReadOptionsForCall options(read);
    TableRead call = options.Enter(table_);
    if (is_answered) call.SetAnswered();
    const bool is_watched = !is_answered && family.cache().front() != nullptr &&
                            HasFoundNothing(context, family.comparator());
    if (is_watched) call.SetWatched();
    rocksdb::Status status =
        stock().Get(options.get(), key, context, prefixes, skip_filters);

    // The pool knows what its own filters waste. For any other file, a read was
    // wasted if the Get has still found nothing.
    Prober* const prober =
        is_watched && !call.is_answered() ? Prober::OfThisThread() : nullptr;
    if (prober == nullptr) return status;
    if (call.has_used_data() && HasFoundNothing(context, family.comparator())) {
      ++prober->other_wasted_reads;
    }
    prober->NoteHash(HashKey(UserKeyIn(key, table_).ToStringView()));
    family.pool().CountProbes(*prober, 1);
    return status;
  }

  OpenTable table_;
};

// Has RocksDB ask our cache for the index and the filter, each time.
void AdaptOptions(const OpenFamily& family,
                  rocksdb::BlockBasedTableOptions* options) {
  using rocksdb::PinningTier;
  options->block_cache = Unowned(family.cache().front());
  options->cache_index_and_filter_blocks = true;
  rocksdb::MetadataCacheOptions& pinning = options->metadata_cache_options;
  pinning.unpartitioned_pinning = pinning.partition_pinning =
      PinningTier::kNone;
  if (!family.is_cached()) pinning.top_level_index_pinning = PinningTier::kAll;
}

}  // namespace

rocksdb::Status OpenBudgetTable(const FamilySettings& settings,
                                rocksdb::TableFactory& stock, TableToOpen table,
                                std::unique_ptr<TableReader>* reader) {
  auto& options = *stock.GetOptions<rocksdb::BlockBasedTableOptions>();
  TableReaderOptions& opening = TableReaderOptions::Of(table.options);
  const std::shared_ptr<OpenFamily> family =
      OpenFamily::Of(settings, options, opening);
  const bool may_be_flushed =
      opening.level == 0 && table.size <= opening.max_file_size_for_l0_meta_pin;
  const bool pins_whole_blocks = PinsWholeBlocks(options, may_be_flushed);
  const bool pins_partitions = PinsPartitions(options, may_be_flushed);
  auto ours =
      std::make_unique<BudgetTableReader>(family, opening, pins_whole_blocks);

  const bool uses_filter = family->may_use_filters() && !opening.skip_filters;
  options.filter_policy = uses_filter ? Unowned(&ReadingPolicy()) : nullptr;
  rocksdb::ReadOptions read = table.read;
  read.verify_checksums = true;
  OpenTable::Opened opened;
  if (family->cache().front() != nullptr) {
    AdaptOptions(*family, &options);
    // What stock RocksDB would keep, it would also read now.
    const bool keeps_whole_blocks = !family->is_cached() || pins_whole_blocks;
    read.fill_cache |= keeps_whole_blocks || pins_partitions;
    table.prefetch |=
        pins_partitions ||
        (keeps_whole_blocks &&
         options.index_type !=
             rocksdb::BlockBasedTableOptions::kTwoLevelIndexSearch);
    if (uses_filter) opened.parked = ours->table().TakeParked();
    if (opened.parked)
      opening.SkipFilterInPrefetch(opened.parked->stored_bytes);
  }

  {
    std::unique_ptr<TableReader> inner;
    const TableOpening call(ours->table(), pins_partitions, &opened);
    rocksdb::Status status =
        stock.NewTableReader(read, table.options, std::move(table.file),
                             table.size, ToRocksDb(&inner), table.prefetch);
    if (!status.ok()) return status;
    ours->table().SetReader(inner.release());
  }
  ours->table().Finish(uses_filter, options.whole_key_filtering,
                       std::move(opened));
  family->arbiter().UpdateReservation();
  family->Step();
  *reader = std::move(ours);
  return rocksdb::Status::OK();
}

}  // namespace bloomline::internal
