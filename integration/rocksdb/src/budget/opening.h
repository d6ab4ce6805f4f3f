#ifndef BLOOMLINE_ROCKSDB_SRC_BUDGET_OPENING_H_
#define BLOOMLINE_ROCKSDB_SRC_BUDGET_OPENING_H_

#include <rocksdb/table.h>

#include <memory>
#include <string>
#include <vector>

#include "budget/open_table.h"

namespace bloomline::internal {

// Lasts while RocksDB opens one table on this thread, and answers the requests
// for blocks that it makes meanwhile.
//
// RocksDB asks a cache for filters only under cache_index_and_filter_blocks. If
// the user has that off, filters and indexes are "resident". The table is then
// opened with it on and everything pinned, and its index is kept out of the
// user's cache, which leaves it as resident as before.
class Opening {
 public:
  Opening(std::shared_ptr<Family> family,
          const rocksdb::BlockBasedTableOptions& users, uint64_t file_bytes);
  Opening(const Opening&) = delete;
  Opening& operator=(const Opening&) = delete;
  ~Opening() { current_ = outer_; }

  // Null if the thread is opening no table, or none that uses `cache`.
  static Opening* OfThisThread() noexcept { return current_; }
  static Opening* OfThisThread(const TableCache* cache) noexcept {
    return current_ != nullptr && current_->table_cache_ == cache ? current_
                                                                  : nullptr;
  }

  // Changes a copy of the user's options to those for this table.
  void Adapt(rocksdb::BlockBasedTableOptions* table,
             rocksdb::ReadOptions* read) const;

  bool knows_path() const { return files_ != nullptr; }
  void SetPath(const std::string& path,
               std::shared_ptr<const FileAccess> files);

  // The table's cache calls these three.
  rocksdb::Cache::Handle* Find(const InterceptingCache::Request& request);
  bool Withholds(const InterceptingCache::Offer& offer);
  void OnReturn(const ParsedBlock& block) noexcept;

  // Call once the table has opened.
  void Finish() noexcept;

 private:
  bool CanReadAgain(const rocksdb::Slice& key);
  size_t BookkeepingBytes() const;
  void StartLoading();

  static inline thread_local Opening* current_ = nullptr;

  Opening* const outer_ = current_;
  const std::shared_ptr<Family> family_;
  const std::shared_ptr<rocksdb::Cache> cache_;  // Null if nothing is resized.
  const bool is_resident_;
  const std::shared_ptr<OpenTable> table_;
  TableCache* table_cache_ = nullptr;

  std::string path_;
  std::shared_ptr<const FileAccess> files_;
  std::vector<StandIn*> pinned_;  // Those that RocksDB has not released.
  // The index of the filter's partitions; 0 if the user's cache holds it.
  size_t partition_index_bytes_ = 0;
  bool is_compacted_ = false;
  bool has_seen_index_ = false;
  bool has_seen_filter_ = false;
  bool uses_stand_ins_ = false;
  bool withholds_next_offer_ = false;
};

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_BUDGET_OPENING_H_
