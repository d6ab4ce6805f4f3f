#ifndef BLOOMLINE_ROCKSDB_SRC_BLOCK_SIZER_H_
#define BLOOMLINE_ROCKSDB_SRC_BLOCK_SIZER_H_

#include <rocksdb/filter_policy.h>

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "bloomline/sizing.h"
#include "filter_budget.h"

namespace bloomline::internal {

// Asks a budget for the size of each block of one file.
class BlockSizer {
 public:
  // RocksDB tells a filter policy the column family of a new file, but not its
  // database. Our event listener is told the database just before, on the same
  // thread, and records it here. An empty name clears it.
  static void SetDatabaseOfThread(std::string_view database);

  BlockSizer(std::shared_ptr<FilterBudget> budget,
             const std::shared_ptr<Watch>& watch,
             const rocksdb::FilterBuildingContext& context);

  // Notes the block's first and last key. Keys and prefixes arrive in order.
  void See(std::string_view key) noexcept;

  // Sizes the block that holds the keys seen since the last call. Empty if the
  // budget cannot afford a filter.
  std::optional<Sizing> Size(size_t keys) noexcept;

  // These two are about the block that was last sized.
  bool may_grow() const { return size_.may_grow; }
  void Charge(size_t bytes) noexcept;

 private:
  BlockSize AskBudget();
  double IndexBits() const;

  const std::shared_ptr<FilterBudget> budget_;
  const std::string database_;  // Empty for SstFileWriter.
  const std::string family_;

  NewBlock block_;
  BlockSize size_;
  std::optional<std::string> first_key_of_file_;
  std::optional<std::string> first_key_;
  std::string last_key_;
  bool has_lost_a_key_ = false;
};

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_BLOCK_SIZER_H_
