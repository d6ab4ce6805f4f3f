#include "budget/family.h"

#include <algorithm>
#include <new>
#include <utility>

#include "bloomline/internal/allocation_rule.h"
#include "budget/filter_budget.h"
#include "budget/folder.h"
#include "budget/stand_in.h"
#include "engine/table_options.h"

namespace bloomline::internal {
namespace {

// In a leveled tree the upper runs earn up to 8 bits per key more than the
// average, and so does a hot range that takes 95% of the misses. At 16 a filter
// wastes one read in 45,000 misses, so only a large budget gains from more.
double StoredBitsPerKey(double average_bits_per_key) {
  return std::clamp(average_bits_per_key + 8, 16.0, kMostBudgetBits);
}

// Repeated keys can make a filter a little smaller than planned.
bool IsThinnerThan(const rocksdb::TableProperties& file, double bits_per_key) {
  return 8 * static_cast<double>(file.filter_size) <
         0.85 * bits_per_key * static_cast<double>(FilterKeysOf(file));
}

}  // namespace

const char* ObstacleIn(const rocksdb::DBOptions& database,
                       const rocksdb::BlockBasedTableOptions& table) {
  if (table.no_block_cache) return "there is no block cache";
  if (database.allow_mmap_reads) return "allow_mmap_reads is set";
  if (database.lowest_used_cache_tier == rocksdb::CacheTier::kVolatileTier) {
    return "lowest_used_cache_tier is kVolatileTier";
  }
  return nullptr;
}

bool IsTooThinToGrow(const rocksdb::TableProperties& file) {
  return file.filter_size > 0 && IsThinnerThan(file, StoredBitsPerKey(0));
}

const char* ResizingPolicy::Name() const { return family_.policy().Name(); }

const char* ResizingPolicy::CompatibilityName() const {
  return family_.policy().CompatibilityName();
}

rocksdb::FilterBitsBuilder* ResizingPolicy::GetBuilderWithContext(
    const rocksdb::FilterBuildingContext& context) const {
  const Policy& policy = family_.policy();
  std::string path = BudgetListener::TakeNewFilePath();
  if (const char* const obstacle = family_.obstacle()) {
    return policy.NewAverageBuilder(context, obstacle);
  }
  if (family_.optimizes_for_hits() && !has_logged_hits_.exchange(true)) {
    rocksdb::Log(rocksdb::WARN_LEVEL, context.info_log, "%s: %s", Name(),
                 kOptimizesForHits);
  }
  // SstFileWriter has neither a level nor listeners.
  if (context.level_at_creation >= 0) {
    if (path.empty()) {
      return policy.NewAverageBuilder(context, kNoListener);
    }
    family_.budget().NoteNewFile(
        std::move(path),
        {static_cast<int16_t>(std::min(context.level_at_creation, INT8_MAX)),
         context.reason == rocksdb::TableFileCreationReason::kCompaction});
  }
  // A partition has bookkeeping of its own, so it gets as many keys as it would
  // at the average size.
  return policy.NewBuilder(context, family_.StoredSizing(),
                           *policy.spec().base.last_run);
}

rocksdb::FilterBitsReader* ResizingPolicy::GetFilterBitsReader(
    const rocksdb::Slice& block) const {
  StandIn* const stand_in = StandIn::TakeBeingParsed();
  return stand_in != nullptr ? stand_in
                             : family_.policy().GetFilterBitsReader(block);
}

Family::Family(std::shared_ptr<FilterBudget> budget, std::string name,
               std::shared_ptr<const Policy> policy)
    : budget_(std::move(budget)),
      name_(std::move(name)),
      policy_(std::move(policy)) {}

void Family::Follow(const rocksdb::DBOptions& database,
                    const rocksdb::ColumnFamilyOptions& options) {
  const rocksdb::BlockBasedTableOptions& table = *BlockBasedOptionsOf(options);
  obstacle_ = ObstacleIn(database, table);
  is_fifo_ = options.compaction_style == rocksdb::kCompactionStyleFIFO;
  has_whole_keys_ = table.whole_key_filtering;
  optimizes_for_hits_ = options.optimize_filters_for_hits;
  budget_->SetLogPeriod(std::chrono::seconds(database.stats_dump_period_sec));
  const std::lock_guard lock(mutex_);
  compression_manager_ = CompressionManagerOf(options);
}

void Family::Follow(const rocksdb::BlockBasedTableOptions& table) {
  obstacle_ = ObstacleIn({}, table);
  has_whole_keys_ = table.whole_key_filtering;
}

double Family::LeastStoredBitsPerKey() const {
  const Allowance& allowance = budget_->allowance();
  return obstacle() != nullptr
             ? policy_->spec().base.last_run->bits_per_key()
             : StoredBitsPerKey(std::max(allowance.bits_per_key,
                                         allowance.floor.value_or(0)));
}

Sizing Family::StoredSizing() const {
  // A budget in bytes has a high average while the database is small.
  const double average = budget_->AverageBitsPerKey();
  Sizing sizing;
  (void)Sizing::ForBitsPerKey(
      Layout::kCompact,
      std::max(LeastStoredBitsPerKey(), StoredBitsPerKey(average)), &sizing);
  return sizing;
}

bool Family::CanThin(const rocksdb::TableProperties& file) const {
  if (file.filter_size == 0) return false;
  if (file.filter_policy_name == policy_->Name()) return true;
  Spec spec;
  return Spec::Parse(file.filter_policy_name, &spec).ok() &&
         spec.transform == policy_->spec().transform &&
         (spec.allowance || spec.base.last_run->layout() == Layout::kCompact);
}

bool Family::GainsFromRewrite(const rocksdb::TableProperties& file) const {
  // FIFO compaction would date the new file by its oldest row, and so drop the
  // other rows early. Its files are soon replaced anyway.
  if (is_fifo_ || FilterKeysOf(file) == 0) return false;
  if (file.filter_size == 0) {
    // Under these options, a file of ours would again get no filter.
    return (has_whole_keys_ && !optimizes_for_hits_) ||
           file.filter_policy_name != policy_->Name();
  }
  return !CanThin(file) || IsThinnerThan(file, LeastStoredBitsPerKey());
}

std::shared_ptr<Folder> Family::FolderAt(
    const std::string& path, std::shared_ptr<const FileAccess> files,
    std::shared_ptr<rocksdb::Cache> cache, bool is_charged) {
  const std::lock_guard lock(mutex_);
  std::shared_ptr<Folder> folder = folders_[path].lock();
  if (folder != nullptr && folder->files == files && folder->cache == cache &&
      folder->is_charged == is_charged) {
    return folder;
  }
  for (auto it = folders_.begin(); it != folders_.end();) {
    it = it->second.expired() ? folders_.erase(it) : std::next(it);
  }
  folder = std::make_shared<Folder>(shared_from_this(), path, std::move(files),
                                    std::move(cache), is_charged);
  folders_[path] = folder;
  return folder;
}

std::shared_ptr<void> Family::compression_manager() {
  const std::lock_guard lock(mutex_);
  return compression_manager_;
}

}  // namespace bloomline::internal
