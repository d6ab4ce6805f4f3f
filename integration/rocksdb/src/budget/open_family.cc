#include "budget/open_family.h"

#include <new>
#include <utility>

#include "engine/table_options.h"

namespace bloomline::internal {

std::shared_ptr<OpenFamily> OpenFamily::Of(
    FamilySettings settings, const rocksdb::BlockBasedTableOptions& table,
    const TableReaderOptions& opening) {
  // A read-only open does not show a table factory its options.
  if (settings.stored.obstacle == nullptr &&
      opening.env_options->use_mmap_reads) {
    settings.stored.obstacle = kMappedFiles;
  }
  const BudgetState::FamilyKey key = {
      opening.cur_db_session_id,
      {opening.ioptions, opening.ioptions->statistics.get(),
       opening.ioptions->info_log.get(), opening.comparator(),
       table.block_cache.get(), settings.stored.policy.get(),
       settings.stored.obstacle},
      table.cache_index_and_filter_blocks};
  return settings.budget->FamilyAt(key, [&] {
    // Not make_shared(), or the budget's weak pointer would keep its memory.
    return std::shared_ptr<OpenFamily>(
        new OpenFamily(settings, table, opening));
  });
}

OpenFamily::OpenFamily(FamilySettings settings,
                       const rocksdb::BlockBasedTableOptions& table,
                       const TableReaderOptions& opening)
    : name(settings.name),
      settings_(std::move(settings)),
      transform_(stored().policy->transform()),
      comparator_(opening.comparator()),
      timestamp_bytes_(comparator_->timestamp_size()),
      may_use_filters_(stored().policy->IsSafeUnder(*comparator_)),
      charges_readers_(
          IsCharged(table, rocksdb::CacheEntryRole::kBlockBasedTableReader)),
      statistics_(opening.ioptions->statistics.get()),
      log_(opening.ioptions->info_log.get()),
      cache_(SharedCache::Of(stored().obstacle ? nullptr : table.block_cache)),
      database_(OpenDatabase::Of(opening.cur_db_session_id,
                                 opening.ioptions->db_paths.empty()
                                     ? ""
                                     : opening.ioptions->db_paths[0].path,
                                 settings_.database, arbiter().Now())),
      account_(arbiter().Join(
          settings_.budget->pool(), settings_.budget->allowance(),
          cache_->target() != nullptr && table.cache_index_and_filter_blocks)),
      pool_(*account_.pool),
      secondary_bytes_(is_cached() && !database_->session().empty()
                           ? cache_->secondary_bytes()
                           : 0),
      seek_obstacle_(WhyNoSeekFilters()) {
  if (stored().policy->spec().written_policy) database_->StartLeaving();
}

const char* OpenFamily::WhyNoSeekFilters() const {
  // Only RocksDB's own comparator is sure to take any bytes for a key.
  if (comparator_ != rocksdb::BytewiseComparator()) {
    return "the comparator is not RocksDB's bytewise one";
  }
  if (!account_.is_automatic) return "the budget has a number";
  if (cache_->front() == nullptr) return "the budget is only half in force";
  // SstFileReader has no session, and shows entries of any sequence number.
  return database_->session().empty() ? "the file is read outside a database"
                                      : nullptr;
}

void OpenFamily::CountIndex(const rocksdb::TableProperties& file,
                            int change) noexcept {
  const uint64_t bytes = change * file.index_size;
  index_bytes_ += bytes;
  // A file does not record its index's restart interval. So it counts as
  // earlier if no budget wrote it, or if it lacks the partitions that it would
  // now get.
  if (!Spec::NamesABudget(file.filter_policy_name) ||
      (settings_.index_encoding == IndexEncoding::kCompactPartitions &&
       file.index_partitions == 0)) {
    earlier_index_bytes_ += bytes;
  }
}

IndexLoad OpenFamily::index_load() const {
  if (!is_cached()) return {};
  return {cache().target()->GetCapacity(), arbiter().index_bytes_in_use(),
          index_bytes_, earlier_index_bytes_,
          settings_.index_encoding == IndexEncoding::kUsers};
}

FilterGroup& OpenFamily::GroupAt(int level) {
  const MutexLock lock(mutex);
  return groups_.try_emplace(level, FilterGroup{account_.bytes}).first->second;
}

void OpenFamily::Step() noexcept try {
  if (secondary_bytes_ > 0) {
    pool_.SetHighestRate(NeedsSecondCopy(1) ? kSecondCopyRate : 1);
  }
  arbiter().Step();
  if (log_ == nullptr || !database_->TakeTurnToLog(arbiter().Now())) return;
  LogTotals(stored().policy->Name(), pool_, arbiter().seeks(), index_load(),
            log_);
} catch (const std::bad_alloc&) {
  // The next period has its line.
}

}  // namespace bloomline::internal
