#ifndef BLOOMLINE_ROCKSDB_SRC_BUDGET_FAMILY_H_
#define BLOOMLINE_ROCKSDB_SRC_BUDGET_FAMILY_H_

#include <rocksdb/table_properties.h>

#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "bloomline/rocksdb_budget.h"
#include "budget/cache_link.h"
#include "budget/listener.h"
#include "engine/filter_blocks.h"
#include "memory/filter_pool.h"
#include "policy/policy.h"

namespace bloomline::internal {

class Folder;

// The filter policy that a family's table builders and readers get. The user's
// options keep the plain Policy, so that filters get the average size if they
// are ever written without the budget.
class ResizingPolicy final : public rocksdb::FilterPolicy {
 public:
  explicit ResizingPolicy(class Family& family) : family_(family) {}

  const char* Name() const override;
  const char* CompatibilityName() const override;
  rocksdb::FilterBitsBuilder* GetBuilderWithContext(
      const rocksdb::FilterBuildingContext& context) const override;
  rocksdb::FilterBitsReader* GetFilterBitsReader(
      const rocksdb::Slice& block) const override;

 private:
  Family& family_;
  mutable std::atomic<bool> has_logged_hits_{false};
};

// Why a budget's filters cannot be resized under these options, or null.
const char* ObstacleIn(const rocksdb::DBOptions& database,
                       const rocksdb::BlockBasedTableOptions& table);

// Whether the file has a filter, but a thinner one than any budget stores.
bool IsTooThinToGrow(const rocksdb::TableProperties& file);

// Two more ways for a budget to be only half in force.
inline constexpr char kNoListener[] =
    "the database lacks the budget's listener, or shares it with one that has "
    "another Env: call UseFilter() or UseBudget() on its options, or set "
    "listeners=bloomline";
inline constexpr char kOptimizesForHits[] =
    "optimize_filters_for_hits leaves the last level without filters: turn it "
    "off, as the budget does its job";

// What a budget's table factory keeps for its column family. Copies of its
// options share it, and so do its open tables. Every call is thread-safe.
class Family : public std::enable_shared_from_this<Family> {
 public:
  Family(std::shared_ptr<FilterBudget> budget, std::string name,
         std::shared_ptr<const Policy> policy);

  // Takes note of the options that decide whether and how filters are reloaded.
  void Follow(const rocksdb::DBOptions& database,
              const rocksdb::ColumnFamilyOptions& options);

  // The same, where RocksDB shows no other options: after a read-only open, or
  // CreateColumnFamily(), of options that were loaded by name.
  void Follow(const rocksdb::BlockBasedTableOptions& table);

  FilterBudget& budget() const { return *budget_; }
  const std::string& name() const { return name_; }
  const Policy& policy() const { return *policy_; }
  const ResizingPolicy& resizing_policy() const { return resizing_policy_; }

  // Why filters cannot be resized, or null.
  const char* obstacle() const { return obstacle_.load(); }

  bool optimizes_for_hits() const { return optimizes_for_hits_.load(); }

  // Of a filter that is written now, and can be resized.
  Sizing StoredSizing() const;
  // What any new filter has, whether it can be resized or not.
  double LeastStoredBitsPerKey() const;

  // Whether the file has a `compact` filter under our key transform.
  bool CanThin(const rocksdb::TableProperties& file) const;

  // Whether the file's filter is missing, cannot be thinned, or is too thin to
  // grow as far as a new one.
  bool GainsFromRewrite(const rocksdb::TableProperties& file) const;

  // `files` is null if the path is unknown, and `cache` if nothing is resized.
  std::shared_ptr<Folder> FolderAt(const std::string& path,
                                   std::shared_ptr<const FileAccess> files,
                                   std::shared_ptr<rocksdb::Cache> cache,
                                   bool is_charged);

  std::shared_ptr<void> compression_manager();

 private:
  const std::shared_ptr<FilterBudget> budget_;
  const std::string name_;
  const std::shared_ptr<const Policy> policy_;
  const ResizingPolicy resizing_policy_{*this};
  std::atomic<const char*> obstacle_{nullptr};
  std::atomic<bool> has_whole_keys_{true};
  std::atomic<bool> optimizes_for_hits_{false};
  std::atomic<bool> is_fifo_{false};

  std::mutex mutex_;
  std::shared_ptr<void> compression_manager_;
  std::map<std::string, std::weak_ptr<Folder>> folders_;
};

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_BUDGET_FAMILY_H_
