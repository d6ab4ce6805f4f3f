#ifndef BLOOMLINE_ROCKSDB_SRC_BUDGET_FOLDER_H_
#define BLOOMLINE_ROCKSDB_SRC_BUDGET_FOLDER_H_

#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <utility>

#include "budget/family.h"
#include "budget/filter_budget.h"

namespace bloomline::internal {

// What the open tables of one family in one folder have in common.
class Folder {
 public:
  Folder(std::shared_ptr<Family> its_family, std::string its_path,
         std::shared_ptr<const FileAccess> its_files,
         std::shared_ptr<rocksdb::Cache> its_cache, bool charges_cache)
      : family(std::move(its_family)),
        path(std::move(its_path)),
        files(std::move(its_files)),
        cache(std::move(its_cache)),
        link(cache ? &family->budget().LinkTo(cache) : nullptr),
        is_charged(charges_cache),
        pool(family->budget().PoolFor(link, is_charged)) {
    if (link != nullptr) family->budget().Join(*link, is_charged);
  }
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;
  ~Folder() {
    if (link != nullptr) family->budget().Leave(*link, is_charged);
  }

  // The filters that were written to `level`; -1 for all that were not.
  Cohort& CohortAt(int level) {
    const std::lock_guard lock(mutex_);
    return cohorts_.try_emplace(level, pool).first->second;
  }

  const std::shared_ptr<Family> family;
  const std::string path;
  const std::shared_ptr<const FileAccess>
      files;  // Null if the path is unknown.

  // The user's block cache. Both are null if filters cannot be resized.
  const std::shared_ptr<rocksdb::Cache> cache;
  CacheLink* const link;
  const bool is_charged;  // Whether its filters count against that cache.
  FilterPool& pool;

  // Whether a file has been read again here, and was the one that RocksDB had.
  std::atomic<bool> is_readable{false};

 private:
  std::mutex mutex_;
  std::map<int, Cohort> cohorts_;
};

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_BUDGET_FOLDER_H_
