#ifndef BLOOMLINE_ROCKSDB_SRC_ENGINE_TABLE_READER_H_
#define BLOOMLINE_ROCKSDB_SRC_ENGINE_TABLE_READER_H_

// RocksDB's TableReader and InternalIterator, which its installed headers lack.
// RocksDB calls their methods by vtable slot, so the order here must be its
// own. Use them only if PrivateClassMismatch() is null.

#include <rocksdb/cleanable.h>
#include <rocksdb/options.h>
#include <rocksdb/table.h>
#include <rocksdb/table_properties.h>
#include <rocksdb/table_reader_caller.h>

#include <cstdint>
#include <memory>
#include <string>

#include "bloomline/internal/filter_bits.h"
#include "bloomline/rocksdb.h"

#pragma GCC visibility push(default)
namespace ROCKSDB_NAMESPACE {

class GetContext;
class MultiGetContext {
 public:
  class Range;
};

class Arena {
 public:
  __attribute__((weak)) char* AllocateAligned(size_t bytes,
                                              size_t huge_page_size,
                                              Logger* logger);
};

}  // namespace ROCKSDB_NAMESPACE
#pragma GCC visibility pop

namespace bloomline::internal {

// For the parameters that are only passed on.
struct Opaque;

// An internal key is a user key, and then 8 bytes of sequence number and type.
inline constexpr size_t kInternalKeySuffixBytes = 8;

enum class IterBoundCheck : char { kUnknown, kOutOfBound, kInbound };

struct IterateResult {
  rocksdb::Slice key;
  IterBoundCheck bound_check_result;
  bool value_prepared;
};

class InternalIterator : public rocksdb::Cleanable {
 public:
  virtual ~InternalIterator() = default;
#if BLOOMLINE_ROCKSDB_SINCE(8, 7)
  virtual void SetRangeDelReadSeqno(rocksdb::SequenceNumber read_seqno) = 0;
#endif
  virtual bool Valid() const = 0;
  virtual void SeekToFirst() = 0;
  virtual void SeekToLast() = 0;
  virtual void Seek(const rocksdb::Slice& target) = 0;
  virtual void SeekForPrev(const rocksdb::Slice& target) = 0;
  virtual void Next() = 0;
  virtual bool NextAndGetResult(IterateResult* result) = 0;
  virtual void Prev() = 0;
  virtual rocksdb::Slice key() const = 0;
#if BLOOMLINE_ROCKSDB_SINCE(9, 1)
  virtual uint64_t write_unix_time() const = 0;
#endif
  virtual rocksdb::Slice user_key() const = 0;
  virtual rocksdb::Slice value() const = 0;
  virtual rocksdb::Status status() const = 0;
  virtual bool PrepareValue() = 0;
  virtual bool MayBeOutOfLowerBound() = 0;
  virtual IterBoundCheck UpperBoundCheckResult() = 0;
  virtual void SetPinnedItersMgr(Opaque* manager) = 0;
  virtual bool IsKeyPinned() const = 0;
  virtual bool IsValuePinned() const = 0;
  virtual rocksdb::Status GetProperty(std::string name, std::string* value) = 0;
  virtual void GetReadaheadState(Opaque* state) = 0;
  virtual void SetReadaheadState(Opaque* state) = 0;
  virtual bool IsDeleteRangeSentinelKey() const = 0;
#if BLOOMLINE_ROCKSDB_SINCE(10, 1)
  virtual void Prepare(const Opaque* scans) = 0;
#endif
};

// From 8.2 three more methods take ReadOptions first, and two have since gained
// a flag at the end. Each of these expands to `code` where that is so.
#if BLOOMLINE_ROCKSDB_SINCE(8, 2)
#define BLOOMLINE_FIRST_FROM_8_2(code) code,
#else
#define BLOOMLINE_FIRST_FROM_8_2(code)
#endif
#if BLOOMLINE_ROCKSDB_SINCE(10, 8)
#define BLOOMLINE_LAST_FROM_10_8(code) , code
#else
#define BLOOMLINE_LAST_FROM_10_8(code)
#endif
#if BLOOMLINE_ROCKSDB_SINCE(10, 10)
#define BLOOMLINE_LAST_FROM_10_10(code) , code
#else
#define BLOOMLINE_LAST_FROM_10_10(code)
#endif

class TableReader {
 public:
  using Caller = rocksdb::TableReaderCaller;
  using KeyRange = rocksdb::MultiGetContext::Range;

  virtual ~TableReader() = default;
  virtual InternalIterator* NewIterator(const rocksdb::ReadOptions& read,
                                        const rocksdb::SliceTransform* prefixes,
                                        rocksdb::Arena* arena,
                                        bool skip_filters, Caller caller,
                                        size_t compaction_readahead_size,
                                        bool allow_unprepared_value) = 0;
  virtual Opaque* NewRangeTombstoneIterator(
      const rocksdb::ReadOptions& read) = 0;
#if BLOOMLINE_ROCKSDB_SINCE(8, 7)
  virtual Opaque* NewRangeTombstoneIterator(
      rocksdb::SequenceNumber read_seqno, const rocksdb::Slice* timestamp) = 0;
#endif
  virtual uint64_t ApproximateOffsetOf(
      BLOOMLINE_FIRST_FROM_8_2(const rocksdb::ReadOptions& read)
          const rocksdb::Slice& key,
      Caller caller) = 0;
  virtual uint64_t ApproximateSize(
      BLOOMLINE_FIRST_FROM_8_2(const rocksdb::ReadOptions& read)
          const rocksdb::Slice& start,
      const rocksdb::Slice& end, Caller caller) = 0;
  virtual rocksdb::Status ApproximateKeyAnchors(
      const rocksdb::ReadOptions& read, Opaque& anchors) = 0;
  virtual void SetupForCompaction() = 0;
  virtual std::shared_ptr<const rocksdb::TableProperties> GetTableProperties()
      const = 0;
  virtual void Prepare(const rocksdb::Slice& target) = 0;
  virtual size_t ApproximateMemoryUsage() const = 0;
  virtual rocksdb::Status Get(const rocksdb::ReadOptions& read,
                              const rocksdb::Slice& key,
                              rocksdb::GetContext* context,
                              const rocksdb::SliceTransform* prefixes,
                              bool skip_filters) = 0;
  virtual rocksdb::Status MultiGetFilter(
      const rocksdb::ReadOptions& read, const rocksdb::SliceTransform* prefixes,
      KeyRange* keys) = 0;
  virtual void MultiGet(const rocksdb::ReadOptions& read, const KeyRange* keys,
                        const rocksdb::SliceTransform* prefixes,
                        bool skip_filters) = 0;
  virtual rocksdb::Status Prefetch(
      BLOOMLINE_FIRST_FROM_8_2(const rocksdb::ReadOptions& read)
          const rocksdb::Slice* begin,
      const rocksdb::Slice* end) = 0;
  virtual rocksdb::Status DumpTable(
      rocksdb::WritableFile* out
          BLOOMLINE_LAST_FROM_10_10(bool shows_sequence_numbers)) = 0;
  virtual rocksdb::Status VerifyChecksum(
      const rocksdb::ReadOptions& read,
      Caller caller BLOOMLINE_LAST_FROM_10_8(bool meta_blocks_only)) = 0;
#if BLOOMLINE_ROCKSDB_SINCE(9, 4)
  virtual void MarkObsolete(uint32_t uncache_aggressiveness) = 0;
#endif
};

// A factory returns its reader through a pointer to RocksDB's own class, which
// is incomplete here. Both kinds of unique_ptr are one address.
inline std::unique_ptr<rocksdb::TableReader>* ToRocksDb(
    std::unique_ptr<TableReader>* reader) {
  return reinterpret_cast<std::unique_ptr<rocksdb::TableReader>*>(reader);
}
inline std::unique_ptr<TableReader>* FromRocksDb(
    std::unique_ptr<rocksdb::TableReader>* reader) {
  return reinterpret_cast<std::unique_ptr<TableReader>*>(reader);
}

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_ENGINE_TABLE_READER_H_
