#ifndef BLOOMLINE_ROCKSDB_SRC_BUDGET_TABLE_CALL_H_
#define BLOOMLINE_ROCKSDB_SRC_BUDGET_TABLE_CALL_H_

#include <array>
#include <optional>
#include <string_view>

#include "budget/cache_user.h"
#include "budget/open_table.h"
#include "engine/batch_keys.h"

namespace bloomline::internal {

// The filter policy that RocksDB's table readers get. It works only within a
// TableCall.
const rocksdb::FilterPolicy& ReadingPolicy();

// Lasts while RocksDB's reader of one table works on this thread, and answers
// its requests for the file's index, filter and compression dictionary.
//
// RocksDB makes those only under cache_index_and_filter_blocks, so every table
// is opened with that on. If the user has it off, the blocks are "resident": we
// keep them out of the cache, and hold them for as long as the file is open.
class TableCall : public CacheUser {
 public:
  static TableCall* OfThisThread() noexcept {
    return static_cast<TableCall*>(CacheUser::OfThisThread());
  }

  // RocksDB has read a filter block, and needs a reader for it.
  rocksdb::FilterBitsReader* NewReader(const rocksdb::Slice& block) noexcept;

  // The stand-in passes its probes to these.
  virtual bool MayMatch(const rocksdb::Slice& /*key*/) noexcept { return true; }
  virtual void MayMatch(int count, rocksdb::Slice** keys,
                        bool* answers) noexcept;

  // A filter that is not in the pool has answered. True if it is to count that.
  virtual bool NoteStoredFilter() noexcept { return false; }

  OpenTable& table() const { return table_; }

 protected:
  enum class Keep : uint8_t { kInCache, kPinned, kPinnedPartition, kResident };

  explicit TableCall(OpenTable& table) : table_(table) {}
  ~TableCall() = default;

  // A block of one byte, whose reader asks this thread's call.
  static Handle* StandIn(const InterceptingCache::Request& request);
  // Reports a miss, so that RocksDB reads the filter and OnFilterRead() gets
  // it.
  Handle* ReadFilter();
  // True if the block is now ours, and RocksDB is not to keep it.
  virtual bool OnFilterRead(std::string_view block) = 0;

  // For any block but a pooled filter.
  Handle* FindKept(const InterceptingCache::Request& request, Keep keep);
  Keep KeepOfWholeBlocks() const;

  Handle* Take(const InterceptingCache::Offer& offer) override;
  void OnMetadataUse(Role role, const rocksdb::Slice& key, Handle* handle,
                     bool is_inserted) noexcept override;

  OpenTable& table_;

  // Of the latest request, which the next offer or use may be for.
  BlockId requested_ = 0;
  Keep keep_ = Keep::kInCache;
  bool awaits_filter_ = false;
  bool has_taken_filter_ = false;
};

// A call of a table that is open.
class TableRead final : public TableCall {
 public:
  // For a call that asks no filter.
  explicit TableRead(OpenTable& table) : TableCall(table) {}

  // `*read` is what RocksDB's reader gets. If the user has turned checksums
  // off, `own` is that same object, which is a copy of the user's.
  TableRead(OpenTable& table, const rocksdb::ReadOptions& read,
            rocksdb::ReadOptions* own);
  ~TableRead();

  // A MultiGet's keys, and the pooled filter's answers for them.
  struct Batch {
    explicit Batch(const TableReader::KeyRange* range) : keys(range) {}

    BatchKeys keys;
    std::array<bool, BatchKeys::kMost> answers;
  };

  // The pooled filter has been asked already. Without `batch`, it said "maybe".
  void SetAnswered(const Batch* batch = nullptr) {
    is_answered_ = true;
    batch_ = batch;
  }
  void ConfirmKeysIn(const TableReader::KeyRange* range) { range_ = range; }
  // Every filter is to answer "maybe".
  void SkipFilters() { skips_filters_ = true; }
  // The caller will see for itself whether the lookup is in vain.
  void SetWatched() { is_watched_ = true; }

  // Whether a filter has answered, and has counted what it wastes.
  bool is_answered() const { return is_answered_; }
  bool has_used_data() const { return has_used_data_; }

 private:
  Handle* Find(const InterceptingCache::Request& request) override;
  void OnDataLookup() noexcept override;
  bool OnFilterRead(std::string_view block) override;
  bool MayMatch(const rocksdb::Slice& key) noexcept override;
  void MayMatch(int count, rocksdb::Slice** keys,
                bool* answers) noexcept override;
  bool NoteStoredFilter() noexcept override {
    is_answered_ |= !is_watched_;
    return !is_watched_;
  }

  void EndLoad() noexcept;

  rocksdb::ReadOptions* const own_read_ = nullptr;
  FileFilter* next_probed_ = nullptr;  // Null means "maybe".
  FileFilter* loading_ = nullptr;
  const Batch* batch_ = nullptr;
  const TableReader::KeyRange* range_ = nullptr;
  const bool may_read_ = false;
  bool is_answered_ = false;
  bool is_watched_ = false;
  bool skips_filters_ = false;
  bool has_used_data_ = false;
};

// The call in which RocksDB opens a table.
class TableOpening final : public TableCall {
 public:
  TableOpening(OpenTable& table, bool pins_partitions,
               OpenTable::Opened* opened)
      : TableCall(table), pins_partitions_(pins_partitions), opened_(*opened) {}

 private:
  Handle* Find(const InterceptingCache::Request& request) override;
  Handle* Take(const InterceptingCache::Offer& offer) override;
  void OnDataLookup() noexcept override {}
  bool OnFilterRead(std::string_view block) override;

  const bool pins_partitions_;
  OpenTable::Opened& opened_;
  std::optional<BlockId> index_;  // The whole one, or the top level.
};

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_BUDGET_TABLE_CALL_H_
