#ifndef BLOOMLINE_ROCKSDB_SRC_BUDGET_STAND_IN_H_
#define BLOOMLINE_ROCKSDB_SRC_BUDGET_STAND_IN_H_

#include <array>
#include <atomic>
#include <memory>
#include <string>
#include <string_view>

#include "engine/intercepting_cache.h"
#include "memory/filter_pool.h"
#include "policy/key_transform.h"

namespace bloomline::internal {

class OpenTable;

// What RocksDB gets in place of a stored filter block: a block of one byte,
// whose reader probes the pool's copy. So RocksDB can pin it for as long as the
// file is open, while the copy changes size.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wattributes"  // Its base is hidden.
class StandIn final : public rocksdb::FilterBitsReader, public PooledFilter {
 public:
  using Key = std::array<char, 16>;  // In the block cache.

  // `transform` may be null.
  StandIn(OpenTable& table, const rocksdb::Slice& key, Cohort& cohort,
          const NamedTransform* transform);

  // The stand-in whose block RocksDB is parsing on this thread, or null. The
  // policy returns it as the block's reader.
  static StandIn* TakeBeingParsed() noexcept;

  // Makes the block, which from then on owns this object. The caller must keep
  // other threads from doing so at once.
  void MakeBlock(const InterceptingCache::Request& request);
  bool has_block() const { return has_block_.load(std::memory_order_acquire); }
  const ParsedBlock& block() const { return block_; }

  // Deletes this object, through its block if it has one.
  void Delete() noexcept;

  // For a filter that cannot be thinned, such as a stock one: keeps all of it,
  // as RocksDB would have.
  void KeepWhole(std::string_view block);
  size_t whole_bytes() const;

  bool MayMatch(const rocksdb::Slice& key) override;
  void MayMatch(int count, rocksdb::Slice** keys, bool* answers) override;

  OpenTable& table() const { return table_; }
  rocksdb::Slice key() const { return {key_.data(), key_.size()}; }

  bool is_pinned = false;   // Fixed once the table has opened.
  bool is_counted = false;  // In the keys of its table.
  // The reloads that were requested since the last one that succeeded.
  std::atomic<uint8_t> reloads_requested{0};
  // Makes RocksDB's next lookup miss, so that it reads the block.
  std::atomic<bool> wants_miss{false};

 private:
  friend class StandInIndex;

  struct Whole {
    std::string bytes;
    std::unique_ptr<FilterBitsReader> reader;
  };

  ~StandIn() override { delete whole_.load(); }

  // The reader to use while the pool has no copy. Null means "maybe".
  FilterBitsReader* ReaderWithoutCopy() noexcept;

  std::atomic<bool> has_block_{false};
  std::atomic<uint16_t> unanswered_probes_{0};
  StandIn* next_ = nullptr;  // In its bucket of the table's index.
  const NamedTransform* const transform_;
  OpenTable& table_;
  std::atomic<const Whole*> whole_{nullptr};
  ParsedBlock block_;
  Key key_ = {};
};
#pragma GCC diagnostic pop

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_BUDGET_STAND_IN_H_
