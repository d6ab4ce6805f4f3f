#ifndef BLOOMLINE_ROCKSDB_SRC_BUDGET_OPEN_TABLE_H_
#define BLOOMLINE_ROCKSDB_SRC_BUDGET_OPEN_TABLE_H_

#include <atomic>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "budget/folder.h"
#include "budget/stand_in_index.h"

namespace bloomline::internal {

// An SST file that RocksDB has open under a budget. Its table reader holds the
// only references, so this is destroyed when the file is closed or deleted, its
// family dropped, or its database closed.
class OpenTable {
 public:
  // From the file's properties.
  struct Summary {
    uint64_t keys = 0;
    uint64_t filter_bytes = 0;
    bool is_known = false;
    bool gains_from_rewrite = false;
  };

  explicit OpenTable(uint64_t file_bytes) : stand_ins_(file_bytes) {}
  OpenTable(const OpenTable&) = delete;
  OpenTable& operator=(const OpenTable&) = delete;
  ~OpenTable();

  // The table's cache calls these two for a filter that is not pinned.
  rocksdb::Cache::Handle* Find(const InterceptingCache::Request& request);
  bool Withholds(const InterceptingCache::Offer& offer);

  // Has the stored block read again, by the budget's thread or by RocksDB.
  void RequestReload(StandIn& stand_in) noexcept;
  uint64_t ReloadBytes(const StandIn& stand_in, uint64_t stored_bytes) const;

  // Reads the file's properties, and the filter blocks that are wanted.
  // `replaces_files` if a compaction has just written it.
  void Load(bool replaces_files = false);

  // Counts `bytes` more against the block cache, if filters count there.
  void Charge(int64_t bytes) const noexcept;

  const Folder& folder() const { return *folder_; }
  uint64_t number() const { return number_; }  // 0 if the path is unknown.
  // Whether the database that has it open has also written it.
  bool is_new() const { return written_level_ >= 0; }
  const StandInIndex& stand_ins() const { return stand_ins_; }

  // The budget's mutex guards these.
  Summary summary() const {
    return {keys_, filter_bytes_, has_summary_, gains_from_rewrite_};
  }
  bool is_resized() const { return counted_keys_ > 0; }
  int16_t level = -1;  // Where it was written, or last seen by a report.

 private:
  friend class Opening;
  friend class Roster<OpenTable>;

  FilterBudget& budget() const { return folder_->family->budget(); }
  rocksdb::Status Read(
      const FilterBlockVisitor& visitor,
      std::shared_ptr<const rocksdb::TableProperties>* properties) const;
  StandIn* NewStandIn(const rocksdb::Slice& key);
  bool Admit(const rocksdb::Slice& key, std::string_view block,
             size_t stored_bytes, bool replaces_files = false);
  void LoadWithoutKey();
  FileCount counted() const;
  void Count(uint64_t keys, size_t more_bookkeeping_bytes);
  void Summarize(const rocksdb::TableProperties& properties);
  void Park(StandIn& stand_in) noexcept;
  void Unpark(const rocksdb::Slice& key);

  // These are fixed once the table has opened.
  int8_t written_level_ = -1;
  // Whether the pool gets the table's filters, if they can be thinned.
  bool is_intercepted_ = false;

  std::atomic<bool> is_closing_{false};
  std::atomic<bool> is_partitioned_{false};
  std::atomic<bool> has_other_filters_{false};  // Which cannot be thinned.
  std::atomic<bool> wants_all_blocks_{false};
  std::atomic<bool> wants_some_blocks_{false};

  // The budget's mutex guards these.
  bool has_summary_ = false;
  bool gains_from_rewrite_ = false;
  uint32_t roster_index_ = Roster<OpenTable>::kAbsent;
  uint32_t keys_ = 0;
  uint32_t loaded_keys_ = 0;
  // The pool has been told of these two, once the first is above 0.
  uint32_t counted_keys_ = 0;
  uint32_t bookkeeping_bytes_ = 0;
  std::atomic<uint32_t> filter_bytes_{0};

  std::shared_ptr<Folder> folder_;
  uint64_t number_ = 0;
  TableCache* own_cache_ = nullptr;  // Null if it shares one, or has none.
  StandInIndex stand_ins_;
};

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_BUDGET_OPEN_TABLE_H_
