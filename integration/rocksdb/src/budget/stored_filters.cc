#include "budget/stored_filters.h"

#include <rocksdb/env.h>

#include <algorithm>
#include <utility>

#include "bloomline/internal/allocation_rule.h"
#include "engine/private_structs.h"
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

// The user's options keep the plain Policy, so that filters get the average
// size if they are ever written without the budget.
class BuildingPolicy final : public rocksdb::FilterPolicy {
 public:
  BuildingPolicy(StoredFilters stored, const std::optional<Sizing>& sizing)
      : stored_(std::move(stored)), sizing_(sizing) {}

  const char* Name() const override { return stored_.policy->Name(); }
  const char* CompatibilityName() const override {
    return stored_.policy->CompatibilityName();
  }

  rocksdb::FilterBitsBuilder* GetBuilderWithContext(
      const rocksdb::FilterBuildingContext& context) const override {
    const Policy& policy = *stored_.policy;
    if (const char* const cause = stored_.WhyHalfInForce()) {
      policy.LogHalfInForce(context.info_log, cause);
    }
    return policy.NewBuilder(context, ComparatorOf(context, *this), sizing_);
  }

  // For prepopulate_block_cache.
  rocksdb::FilterBitsReader* GetFilterBitsReader(
      const rocksdb::Slice& block) const override {
    return stored_.policy->GetFilterBitsReader(block);
  }

 private:
  const StoredFilters stored_;
  const std::optional<Sizing> sizing_;
};

}  // namespace

const char* ObstacleIn(const rocksdb::DBOptions& database) {
  if (database.allow_mmap_reads) return kMappedFiles;
  if (database.lowest_used_cache_tier == rocksdb::CacheTier::kVolatileTier) {
    return "lowest_used_cache_tier is kVolatileTier";
  }
  return nullptr;
}

const char* ObstacleIn(const rocksdb::BlockBasedTableOptions& table) {
  return table.no_block_cache || table.block_cache == nullptr
             ? "there is no block cache"
             : PrivateClassMismatch();
}

bool IsTooThinToGrow(const rocksdb::TableProperties& file) {
  return file.filter_size > 0 && IsThinnerThan(file, StoredBitsPerKey(0));
}

std::shared_ptr<const rocksdb::FilterPolicy> StoredFilters::NewBuildingPolicy(
    const BudgetState& budget) const {
  std::optional<Sizing> sizing;
  if (obstacle == nullptr) {
    // A budget in bytes has a high average while the database is small.
    const double average =
        8 * static_cast<double>(budget.allowance().bytes) /
        static_cast<double>(budget.pool() ? budget.pool()->keys() + 1 : 1);
    (void)Sizing::ForBitsPerKey(
        Layout::kCompact,
        std::max(LeastBitsPerKey(), StoredBitsPerKey(average)),
        &sizing.emplace());
  }
  return std::make_shared<BuildingPolicy>(*this, sizing);
}

double StoredFilters::LeastBitsPerKey() const {
  const Spec& spec = policy->spec();
  return obstacle != nullptr
             ? spec.base.last_run->bits_per_key()
             : StoredBitsPerKey(std::max(spec.allowance->bits_per_key,
                                         spec.allowance->floor.value_or(0)));
}

bool StoredFilters::CanThin(const rocksdb::TableProperties& file) const {
  const Spec& own = policy->spec();
  if (file.filter_size > 0 && file.filter_policy_name == policy->Name()) {
    return !own.written_policy;
  }
  const std::optional<Spec> spec = Spec::OfFilterIn(file);
  return spec && spec->transform == own.transform &&
         (spec->allowance || spec->base.last_run->layout() == Layout::kCompact);
}

bool StoredFilters::GainsFromRewrite(
    const rocksdb::TableProperties& file) const {
  // FIFO compaction would date the new file by its oldest row, and so drop the
  // other rows early. Its files are soon replaced anyway.
  if (is_fifo || FilterKeysOf(file) == 0) return false;
  if (policy->spec().written_policy) return Spec::OfFilterIn(file).has_value();
  if (file.filter_size == 0) {
    // Under these options, a file of ours would again get no filter.
    return (has_whole_keys && !optimizes_for_hits) ||
           file.filter_policy_name != policy->Name();
  }
  return !CanThin(file) || IsThinnerThan(file, LeastBitsPerKey());
}

const char* StoredFilters::WhyHalfInForce() const {
  if (obstacle != nullptr) return obstacle;
  return optimizes_for_hits && !policy->spec().written_policy
             ? "optimize_filters_for_hits leaves the last level without "
               "filters: turn it off, as the budget does its job"
             : nullptr;
}

}  // namespace bloomline::internal
