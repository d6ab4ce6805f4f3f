#include "budget/opening.h"

#include <charconv>
#include <new>
#include <utility>

#include "budget/bookkeeping.h"

namespace bloomline::internal {

Opening::Opening(std::shared_ptr<Family> family,
                 const rocksdb::BlockBasedTableOptions& users,
                 uint64_t file_bytes)
    : family_(std::move(family)),
      cache_(family_->obstacle() == nullptr ? users.block_cache : nullptr),
      is_resident_(!users.cache_index_and_filter_blocks),
      table_(std::make_shared<OpenTable>(file_bytes)) {
  table_->folder_ =
      family_->FolderAt("", nullptr, cache_, cache_ && !is_resident_);
  if (CacheLink* const link = table_->folder_->link) {
    table_cache_ = table_->own_cache_ = &link->TakeTableCache(*table_);
  }
  current_ = this;
}

void Opening::Adapt(rocksdb::BlockBasedTableOptions* table,
                    rocksdb::ReadOptions* read) const {
  // The table reader keeps a copy of these options, and with it `table_`.
  table->filter_policy = {table_, &family_->resizing_policy()};
  if (table_cache_ == nullptr) return;
  table->block_cache = {table_, table_cache_};
  if (!is_resident_) return;
  table->cache_index_and_filter_blocks = true;
  table->metadata_cache_options.top_level_index_pinning =
      table->metadata_cache_options.unpartitioned_pinning =
          rocksdb::PinningTier::kAll;
  // From 9.8, a table reader that may not fill the cache owns its index, and
  // counts it in its memory. Partitions must still be cached.
  if (table->index_type !=
      rocksdb::BlockBasedTableOptions::kTwoLevelIndexSearch) {
    read->fill_cache = false;
  }
}

void Opening::SetPath(const std::string& path,
                      std::shared_ptr<const FileAccess> files) {
  path_ = path;
  files_ = std::move(files);
  const size_t name_at = path.rfind('/') + 1;
  uint64_t number = 0;
  const auto parsed =
      std::from_chars(&path[name_at], path.data() + path.size(), number);
  if (name_at == 0 || std::string_view(parsed.ptr) != ".sst") return;
  table_->folder_ = family_->FolderAt(path.substr(0, name_at - 1), files_,
                                      cache_, cache_ && !is_resident_);
  table_->number_ = number;
  const NewFile file = family_->budget().TakeNewFile(path);
  table_->level = file.level;
  table_->written_level_ = static_cast<int8_t>(file.level);
  is_compacted_ = file.is_compacted;
}

rocksdb::Cache::Handle* Opening::Find(
    const InterceptingCache::Request& request) {
  using Role = InterceptingCache::Role;
  withholds_next_offer_ = false;
  bool is_partition = false;
  if (request.role == Role::kIndexBlock) {
    is_partition = std::exchange(has_seen_index_, true);
  } else if (request.role == Role::kFilterMetaBlock) {
    table_->is_partitioned_ = true;
  } else if (request.role == Role::kFilterBlock) {
    is_partition = table_->is_partitioned_;
    if (!std::exchange(has_seen_filter_, true)) {
      uses_stand_ins_ = CanReadAgain(request.key);
    }
    if (uses_stand_ins_) {
      if (!pinned_.empty()) table_->stand_ins_.PrepareForMany();
      StandIn* const stand_in = table_->NewStandIn(request.key);
      try {
        stand_in->MakeBlock(request);
        pinned_.push_back(stand_in);
      } catch (const std::bad_alloc&) {
        stand_in->Delete();
        throw;
      }
      return InterceptingCache::Lend(stand_in->block());
    }
  }
  // Partitions are in the user's cache under any options.
  withholds_next_offer_ = is_resident_ && !is_partition;
  return withholds_next_offer_ ? nullptr : request.Forward();
}

bool Opening::Withholds(const InterceptingCache::Offer& offer) {
  if (withholds_next_offer_ &&
      offer.role == InterceptingCache::Role::kFilterMetaBlock) {
    partition_index_bytes_ =
        offer.bytes + bookkeeping::Heap(sizeof(ParsedBlock));
  }
  return withholds_next_offer_;
}

// A stand-in that could never be loaded would leave the file without a filter.
// That would happen if the database had another Env than we were told of.
bool Opening::CanReadAgain(const rocksdb::Slice& key) {
  if (table_->number_ == 0 || key.size() != sizeof(StandIn::Key)) return false;
  Folder& folder = *table_->folder_;
  if (folder.is_readable) return true;
  FilterBlockVisitor visitor;
  visitor.wants = [&](const rocksdb::Slice& found) {
    if (found == key) folder.is_readable = true;
    return false;
  };
  visitor.visit = [](const rocksdb::Slice& /*key*/,
                     std::string_view /*block*/) {};
  return table_->Read(visitor, nullptr).ok() && folder.is_readable;
}

// RocksDB releases a block that it does not pin before it asks for the next. If
// the open fails, it releases them all.
void Opening::OnReturn(const ParsedBlock& block) noexcept {
  for (auto it = pinned_.rbegin(); it != pinned_.rend(); ++it) {
    if (&(*it)->block() != &block) continue;
    (*it)->Delete();
    pinned_.erase(std::next(it).base());
    return;
  }
}

void Opening::Finish() noexcept try {
  current_ = outer_;
  const bool pins_filter = !pinned_.empty() && !table_->is_partitioned_;
  table_->is_intercepted_ =
      pins_filter ||
      (cache_ != nullptr && (!is_resident_ || table_->is_partitioned_));
  // RocksDB never asks for a pinned filter again, so this table's cache can
  // answer for the filters of another, and still pass its other blocks on.
  if (pins_filter) {
    table_->folder_->link->Return(*std::exchange(table_->own_cache_, nullptr));
  }
  {
    FilterBudget& budget = family_->budget();
    const std::lock_guard lock(budget.mutex());
    for (StandIn* const stand_in : pinned_) {
      stand_in->is_pinned = true;
      table_->stand_ins_.Add(stand_in->key(), [&] { return stand_in; });
    }
    table_->Count(/*keys=*/0, BookkeepingBytes());
    budget.tables().Add(*table_);
  }
  if (table_->number_ != 0) StartLoading();
} catch (const std::bad_alloc&) {
  // The table works without what is missing, and answers "maybe".
}

size_t Opening::BookkeepingBytes() const {
  size_t bytes = bookkeeping::kPerTable + partition_index_bytes_ +
                 table_->stand_ins_.heap_bytes() +
                 pinned_.size() * bookkeeping::kPerFilter;
  if (table_->own_cache_ != nullptr) bytes += bookkeeping::kPerOwnCache;
  if (table_->is_partitioned_) {
    bytes += bookkeeping::kPerPartitionedTable +
             pinned_.size() * bookkeeping::kPerPinnedPartition;
  }
  return bytes;
}

void Opening::StartLoading() {
  FilterBudget& budget = family_->budget();
  const bool is_new = table_->is_new();
  if (!pinned_.empty() || (uses_stand_ins_ && is_new)) {
    table_->wants_all_blocks_ = is_new;
    table_->wants_some_blocks_ = true;
    // A new file is still in memory, and must filter from its first lookup.
    if (is_new || budget.HasTimeToLoad()) return table_->Load(is_compacted_);
    budget.worker().RequestLoad(*table_, /*is_urgent=*/false);
  } else if (table_->is_intercepted_ && budget.grows_with_keys() &&
             (!has_seen_filter_ || table_->is_partitioned_)) {
    // Only to count its keys, as no lookup may ever load all of its filter.
    budget.worker().RequestLoad(*table_, /*is_urgent=*/false);
  }
}

}  // namespace bloomline::internal
