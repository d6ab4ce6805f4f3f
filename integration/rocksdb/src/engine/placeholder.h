#ifndef BLOOMLINE_ROCKSDB_SRC_ENGINE_PLACEHOLDER_H_
#define BLOOMLINE_ROCKSDB_SRC_ENGINE_PLACEHOLDER_H_

#include <array>
#include <cstring>
#include <string>
#include <utility>

#include "engine/table_reader.h"

namespace bloomline::internal {

// Whether a table's iterator is for a DBIter, which skips the entries that are
// newer than its snapshot and shows them to nobody.
inline bool ServesDbIterator(rocksdb::TableReaderCaller caller,
                             bool allow_unprepared_value) {
  return caller == rocksdb::kUserIterator && allow_unprepared_value;
}

// Null if a placeholder changes nothing that the DBIter's user can see.
inline const char* WhyNoPlaceholders(const rocksdb::ReadOptions& read,
                                     bool has_prefix_mode) {
  if (read.tailing) return "the iterators are tailing";
  if (read.async_io) return "the iterators use async_io";
  if (read.max_skippable_internal_keys != 0) {
    return "the iterators set max_skippable_internal_keys";
  }
  if (read.read_tier != rocksdb::kReadAllTier)
    return "the iterators set read_tier";
  return has_prefix_mode ? "the iterators seek by the prefix extractor"
                         : nullptr;
}

// Stands for a file's iterator that has not been moved yet. It shows at most
// one entry, whose sequence number no snapshot can see. Its owner makes all
// moves.
class Placeholder final : public InternalIterator {
 public:
  static constexpr size_t kMostKeyBytes = 248;

  // Write the user key here, and then call Show().
  char* user_key_buffer() { return key_.data(); }

  void Show(size_t user_key_bytes) {
    // The type kTypeValue, and in little-endian order the highest sequence
    // number but one. RocksDB asserts that no entry has the highest.
    std::memcpy(&key_[user_key_bytes], "\x01\xFE\xFF\xFF\xFF\xFF\xFF\xFF",
                kInternalKeySuffixBytes);
    key_bytes_ = user_key_bytes + kInternalKeySuffixBytes;
  }

  void Fail(const char* cause) { failure_ = cause; }

  bool Valid() const override { return key_bytes_ > 0 && failure_ == nullptr; }
  rocksdb::Slice key() const override { return {key_.data(), key_bytes_}; }
  rocksdb::Slice user_key() const override {
    return {key_.data(), key_bytes_ - kInternalKeySuffixBytes};
  }
  rocksdb::Status status() const override {
    return failure_ != nullptr
               ? rocksdb::Status::Corruption("Bloomline", failure_)
               : rocksdb::Status::OK();
  }

  // RocksDB calls this before it uses any value.
  bool PrepareValue() override {
    Fail("RocksDB took a seek filter's placeholder for a row");
    return false;
  }
  rocksdb::Slice value() const override { return {}; }

  bool MayBeOutOfLowerBound() override { return true; }
  IterBoundCheck UpperBoundCheckResult() override {
    return IterBoundCheck::kUnknown;
  }
  bool IsKeyPinned() const override { return false; }
  bool IsValuePinned() const override { return false; }
  bool IsDeleteRangeSentinelKey() const override { return false; }
  rocksdb::Status GetProperty(std::string /*name*/,
                              std::string* /*value*/) override {
    return rocksdb::Status::NotSupported();
  }

  void SeekToFirst() override {}
  void SeekToLast() override {}
  void Seek(const rocksdb::Slice& /*target*/) override {}
  void SeekForPrev(const rocksdb::Slice& /*target*/) override {}
  void Next() override {}
  bool NextAndGetResult(IterateResult* /*result*/) override { return false; }
  void Prev() override {}
  void SetPinnedItersMgr(Opaque* /*manager*/) override {}
  void GetReadaheadState(Opaque* /*state*/) override {}
  void SetReadaheadState(Opaque* /*state*/) override {}
#if BLOOMLINE_ROCKSDB_SINCE(8, 7)
  void SetRangeDelReadSeqno(rocksdb::SequenceNumber /*read_seqno*/) override {}
#endif
#if BLOOMLINE_ROCKSDB_SINCE(9, 1)
  uint64_t write_unix_time() const override { return UINT64_MAX; }
#endif
#if BLOOMLINE_ROCKSDB_SINCE(10, 1)
  void Prepare(const Opaque* /*scans*/) override {}
#endif

 private:
  size_t key_bytes_ = 0;
  const char* failure_ = nullptr;
  std::array<char, kMostKeyBytes + kInternalKeySuffixBytes> key_;
};

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_ENGINE_PLACEHOLDER_H_
