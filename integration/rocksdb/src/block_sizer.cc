#include "block_sizer.h"

#include <new>
#include <utility>

#include "bloomline/internal/allocation_rule.h"

namespace bloomline::internal {
namespace {

thread_local std::string database_of_thread;

}  // namespace

void BlockSizer::SetDatabaseOfThread(std::string_view database) {
  database_of_thread = database;
}

BlockSizer::BlockSizer(std::shared_ptr<FilterBudget> budget,
                       const std::shared_ptr<Watch>& watch,
                       const rocksdb::FilterBuildingContext& context)
    : budget_(std::move(budget)),
      database_(context.level_at_creation < 0 ? "" : database_of_thread),
      family_(context.column_family_name) {
  block_.level = context.level_at_creation;
  block_.is_flush =
      context.reason != rocksdb::TableFileCreationReason::kCompaction;
  block_.is_bottommost = context.is_bottommost;
  block_.merges_whole_runs =
      context.compaction_style == rocksdb::kCompactionStyleUniversal;
  block_.is_never_merged =
      context.compaction_style == rocksdb::kCompactionStyleFIFO;
  block_.is_partition = context.table_options.partition_filters;
  budget_->Join(database_, family_, watch);
}

void BlockSizer::See(std::string_view key) noexcept try {
  if (!first_key_) first_key_ = key;
  last_key_ = key;
} catch (const std::bad_alloc&) {
  has_lost_a_key_ = true;
}

BlockSize BlockSizer::AskBudget() {
  // The block's key range is unknown, so ask for the size that a file outside
  // any column family would get.
  if (has_lost_a_key_ || !first_key_) return budget_->SizeBlock("", "", block_);
  if (!first_key_of_file_) first_key_of_file_ = first_key_;
  block_.first_key_of_file = *first_key_of_file_;
  block_.first_key = *first_key_;
  block_.last_key = last_key_;
  return budget_->SizeBlock(database_, family_, block_);
}

// RocksDB counts a partition's entry in the filter's index as filter memory: a
// key, a block handle and a restart point.
double BlockSizer::IndexBits() const {
  return block_.is_partition ? 8 * static_cast<double>(last_key_.size() + 12)
                             : 0;
}

std::optional<Sizing> BlockSizer::Size(size_t keys) noexcept {
  const double floor = budget_->allowance().least_bits();
  block_.keys = static_cast<double>(keys);
  block_.keys_of_file += block_.keys;
  try {
    size_ = AskBudget();
  } catch (...) {  // Out of memory, or the comparator threw.
    size_ = {floor, floor, false};
  }
  first_key_.reset();
  if (size_.bits_per_key == 0) return std::nullopt;

  // The budget's figure covers the whole block. To get the payload, subtract
  // the footer, any index entry, and the half cache line that rounding adds on
  // average.
  const double payload =
      size_.bits_per_key -
      (kBlockFooterBits + kBlockLineBits / 2 + IndexBits()) / block_.keys;
  Sizing sizing;
  (void)Sizing::ForBitsPerKey(Layout::kCompact, ClampedBits(payload, floor),
                              &sizing);
  return sizing;
}

void BlockSizer::Charge(size_t bytes) noexcept try {
  budget_->Charge(database_, family_, block_.level,
                  8 * static_cast<double>(bytes) + IndexBits() -
                      block_.keys * size_.free_bits_per_key);
} catch (const std::bad_alloc&) {
  // The block goes uncounted only until the next survey finds its file.
}

}  // namespace bloomline::internal
