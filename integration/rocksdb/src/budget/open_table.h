#ifndef BLOOMLINE_ROCKSDB_SRC_BUDGET_OPEN_TABLE_H_
#define BLOOMLINE_ROCKSDB_SRC_BUDGET_OPEN_TABLE_H_

#include <array>
#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "budget/file_filters.h"
#include "budget/file_ranges.h"
#include "budget/open_family.h"
#include "budget/parked_filters.h"

namespace bloomline::internal {

// What a budget keeps for an SST file that RocksDB has open. It is part of the
// file's table reader. Every call is thread-safe once Finish() has returned.
class OpenTable {
 public:
  // Where the file's filter is. Only kPooled can change, to kStored, if the
  // block turns out to be one that cannot be thinned.
  enum class Filter : uint8_t {
    kNone,    // It has none, or RocksDB is not to use it.
    kStored,  // As it is stored, where stock RocksDB would keep it.
    kPooled,  // Thinned, in the family's pool.
  };

  // What RocksDB has shown us while it opened the file.
  struct Opened {
    std::vector<std::pair<BlockId, std::string>> filter_blocks;  // To thin.
    std::unique_ptr<ParkedFilters> parked;
    // The heap that the index of the filter's partitions takes beside the
    // cache.
    size_t partition_index_bytes = 0;
  };

  OpenTable(std::shared_ptr<OpenFamily> family, uint64_t number, int level,
            bool pins_whole_blocks);
  OpenTable(const OpenTable&) = delete;
  OpenTable& operator=(const OpenTable&) = delete;
  ~OpenTable();

  // Null unless an earlier opening of the file has left its filters.
  std::unique_ptr<ParkedFilters> TakeParked() const;

  // The caller destroys RocksDB's reader of the file, after Close().
  void SetReader(TableReader* reader) { reader_ = reader; }
  // Call once the file has opened, and its reader is set.
  void Finish(bool uses_filter, bool uses_whole_keys, Opened opened) noexcept;
  // Call before RocksDB's reader is destroyed.
  void Close() noexcept;

  OpenFamily& family() const { return *family_; }
  TableReader* reader() const { return reader_; }
  const rocksdb::TableProperties& properties() const {
    return *reader_->GetTableProperties();
  }
  uint64_t number() const { return number_; }
  int level() const { return level_; }  // When it was opened.
  Filter filter() const { return filter_.load(std::memory_order_relaxed); }

  bool has_index_partitions() const { return has_index_partitions_; }
  // RocksDB asks for the index of a filter's partitions before any of them.
  bool has_filter_partitions() const { return has_filter_partitions_; }
  void NoteFilterPartitions() {
    if (!has_filter_partitions_) has_filter_partitions_ = true;
  }
  bool may_hold_dictionary() const { return may_hold_dictionary_; }
  bool pins_whole_blocks() const { return pins_whole_blocks_; }

  // The filter that a Get may probe with its key, without RocksDB's reader.
  FileFilter* ready_filter() {
    return has_whole_keys_ && whole_.has_copy() && !whole_.wants_load()
               ? &whole_
               : nullptr;
  }

  // The pooled filter with this id. Null if that is no filter of this file.
  // Throws std::bad_alloc.
  FileFilter* FilterFor(BlockId id);

  template <typename Visit>
  void ForEachFilter(const Visit& visit) {
    visit(whole_);
    if (const FilterPartitions* partitions = partitions_)
      partitions->ForEach(visit);
  }

  // Whether the pool would take `block`.
  bool CanThin(std::string_view block) const;
  // Takes a block that a lookup has read for `filter`. If that cannot be
  // thinned, it returns false, and the file may become kStored.
  bool Load(FileFilter& filter, std::string_view block) noexcept;

  // For a probe that has found no copy of `filter`, and is not loading it.
  static void NoteUnanswered(FileFilter& filter) noexcept;

  // These count the probes too.
  bool MayMatch(FileFilter& filter, const rocksdb::Slice& key) noexcept;
  void MayMatch(FileFilter& filter, int count, rocksdb::Slice** keys,
                bool* answers) noexcept;

  // Null until AddRanges(), which is for a file that wastes seeks.
  FileRanges* ranges() const { return ranges_.load(std::memory_order_acquire); }
  void AddRanges() noexcept;

  void* FindHeld(BlockId id) const { return held_.Find(id); }
  // False if another thread has added that block first.
  bool Hold(std::unique_ptr<HeldBlocks::Block> block);

  // The heap that we hold for the file outside the block cache.
  size_t UnchargedBytes() const;

 private:
  friend class IndexedSet<OpenTable>;

  struct Probe;
  using CacheKey = std::array<char, 16>;

  CacheKey KeyFor(uint64_t id) const;
  void CheckSecondCopy(FileFilter& filter, const uint64_t* hashes, size_t count,
                       bool* answers) noexcept;
  FilterPartitions& Partitions();
  void Admit(FileFilter& filter, std::string_view block);
  void Count(std::optional<uint32_t> keys,
             size_t more_bookkeeping_bytes) noexcept;
  FileCount counted() const;

  uint32_t index_in_set_ = kNotInSet;  // In the family's tables.
  const int8_t level_;
  std::atomic<Filter> filter_{Filter::kNone};
  std::atomic<bool> has_filter_partitions_{false};
  // Only the opening sets these.
  bool pins_whole_blocks_ : 1;
  bool has_whole_keys_ : 1;
  bool has_index_partitions_ : 1;
  bool may_hold_dictionary_ : 1;

  // The family's mutex guards these two. The pool has been told of them.
  uint32_t counted_keys_ = 0;
  uint32_t bookkeeping_bytes_ = 0;

  const std::shared_ptr<OpenFamily> family_;
  FileFilter whole_;
  std::atomic<FilterPartitions*> partitions_{nullptr};  // Owned.
  HeldBlocks held_;
  std::atomic<FileRanges*> ranges_{nullptr};  // Owned.
  TableReader* reader_ = nullptr;
  const uint64_t number_;
};

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_BUDGET_OPEN_TABLE_H_
