#ifndef BLOOMLINE_ROCKSDB_SRC_BUDGET_FILE_RANGES_H_
#define BLOOMLINE_ROCKSDB_SRC_BUDGET_FILE_RANGES_H_

#include <atomic>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "engine/table_keys.h"
#include "memory/seek_pool.h"

namespace bloomline::internal {

// The key ranges of a file that has wasted a seek. It starts as one range. If
// that earns a filter, a large file is first cut into parts, so that a build is
// short and only the parts that are sought take memory. Every call is
// thread-safe.
class FileRanges {
 public:
  // Throws std::bad_alloc.
  FileRanges(SeekPool& pool, const rocksdb::TableProperties& file);
  FileRanges(const FileRanges&) = delete;
  FileRanges& operator=(const FileRanges&) = delete;
  ~FileRanges();

  // The range whose filter knows the file's first key at or after `target`.
  SeekRange& RangeOf(std::string_view target);

  // Does what the pool wants of that range, if it has the reads to spare.
  // `missed_blocks` counts this thread's misses of the block cache.
  void Build(std::string_view target, TableReader& table,
             const rocksdb::ReadOptions& users,
             const uint32_t& missed_blocks) noexcept;

 private:
  // Part i is for the targets after ends[i - 1], up to ends[i]. The last part
  // has no end.
  struct Parts {
    size_t IndexOf(std::string_view target) const;
    size_t BookkeepingBytes(size_t index) const;

    std::vector<std::string> ends;
    std::vector<SeekRange> ranges;
  };

  void Split(TableReader& table, const rocksdb::ReadOptions& read);
  void RemoveFromPool(Parts& parts) noexcept;

  SeekPool& pool_;
  const rocksdb::TableProperties& file_;
  SeekRange whole_;
  std::atomic<Parts*> parts_{nullptr};  // Owned.
};

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_BUDGET_FILE_RANGES_H_
