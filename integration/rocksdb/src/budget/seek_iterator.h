#ifndef BLOOMLINE_ROCKSDB_SRC_BUDGET_SEEK_ITERATOR_H_
#define BLOOMLINE_ROCKSDB_SRC_BUDGET_SEEK_ITERATOR_H_

// A Seek reads a block of every sorted run, only to learn each run's next key.
// Most of those keys are never returned. So if a file's seek filter knows that
// its next key is at least L, this iterator reads nothing, and shows RocksDB's
// merge a placeholder at L. Take Seek("cat"):
//
//   run    next key   its filter's bound   the merge sees
//   0      "dog"      "do"                 a placeholder at "do"
//   1      "cow"      "co"                 a placeholder at "co"
//   2      "cattle"   none above "cat"     "cattle", from a block
//
// The first row takes one block. If the scan goes on, "co" comes to the top.
// RocksDB skips it as newer than its snapshot, and calls Next(). Only then do
// we seek in that file. A placeholder acts like any write after the snapshot,
// so the rows are the same as without it.

#include <array>
#include <cstring>
#include <memory>
#include <utility>

#include "bloomline/internal/key_hash.h"
#include "budget/table_call.h"
#include "engine/forwarding_iterator.h"
#include "engine/placeholder.h"

namespace bloomline::internal {

// `Open` makes the file's own iterator, once that is needed.
template <typename Open>
class SeekIterator final : public ForwardingIterator {
 public:
  SeekIterator(OpenTable& table, const rocksdb::ReadOptions& read, Open open)
      : table_(table), read_(read), open_(std::move(open)) {
    inner_ = &placeholder_;
  }
  ~SeekIterator() override { CountSeek(); }

  void Seek(const rocksdb::Slice& target) override {
    CountSeek();
    const std::string_view key(target.data(),
                               target.size() - kInternalKeySuffixBytes);
    Prober* const prober = has_scans_ ? nullptr : Prober::OfThisThread();
    if (prober == nullptr) return File().Seek(target);
    prober->NoteSeek(HashKey(key));
    range_ = RangeOf(key);

    size_t bound_bytes = 0;
    if (range_ == nullptr || target.size() > target_.size() ||
        !range_->FindBound(key, placeholder_.user_key_buffer(),
                           Placeholder::kMostKeyBytes, &bound_bytes, *prober)) {
      return SeekInFile(target);
    }
    std::memcpy(target_.data(), target.data(), target.size());
    target_bytes_ = target.size();
    placeholder_.Show(bound_bytes);
    inner_ = &placeholder_;
    seek_ = LastSeek::kDeferred;
  }

  void SeekToFirst() override {
    CountSeek();
    File().SeekToFirst();
  }
  void SeekToLast() override {
    CountSeek();
    File().SeekToLast();
  }
  void SeekForPrev(const rocksdb::Slice& target) override {
    CountSeek();
    File().SeekForPrev(target);
  }

  void Next() override {
    if (seek_ == LastSeek::kDeferred) return EndDeferral();
    NoteUse();
    inner_->Next();
  }

  bool NextAndGetResult(IterateResult* result) override {
    if (seek_ != LastSeek::kDeferred) {
      NoteUse();
      return inner_->NextAndGetResult(result);
    }
    EndDeferral();
    if (!inner_->Valid()) return false;
    *result = {inner_->key(), inner_->UpperBoundCheckResult(),
               /*value_prepared=*/false};
    return true;
  }

  void Prev() override {
    if (seek_ == LastSeek::kDeferred) return SeekForPrev(placeholder_.key());
    NoteUse();
    inner_->Prev();
  }

  bool PrepareValue() override {
    NoteUse();
    return inner_->PrepareValue();
  }

  void SetPinnedItersMgr(Opaque* manager) override {
    pinning_manager_ = manager;
    if (file_ != nullptr) file_->SetPinnedItersMgr(manager);
  }

  // RocksDB calls this before the first move, as a scan goes on to the next
  // file.
  void SetReadaheadState(Opaque* state) override {
    OpenFile().SetReadaheadState(state);
  }

 private:
  enum class LastSeek : uint8_t {
    kCounted,
    kDeferred,  // The placeholder is showing. If that is all, a seek is saved.
    kUnused,    // The file has been read. If that is all, a seek is wasted.
    kUsed,
  };

  // MultiScan plans its reads ahead.
  void PrepareScans(const Opaque* scans) override {
    CountSeek();
    has_scans_ = true;
    File();
    ForwardingIterator::PrepareScans(scans);
  }

  InternalIterator& OpenFile() {
    if (file_ == nullptr) {
      file_.reset(open_(/*arena=*/nullptr));
      file_->SetPinnedItersMgr(pinning_manager_);
    }
    return *file_;
  }

  InternalIterator& File() { return *(inner_ = &OpenFile()); }

  SeekRange* RangeOf(std::string_view key) {
    FileRanges* const ranges = table_.ranges();
    if (ranges == nullptr) return nullptr;
    SeekRange& range = ranges->RangeOf(key);
    if (!range.wants_build()) return &range;
    const TableRead call(table_);
    ranges->Build(key, *table_.reader(), read_, call.missed_data_blocks);
    return &ranges->RangeOf(key);
  }

  void SeekInFile(const rocksdb::Slice& target) {
    File().Seek(target);
    // A seek past the file's last key reads no data.
    const bool has_read = inner_->Valid() || inner_->UpperBoundCheckResult() ==
                                                 IterBoundCheck::kOutOfBound;
    seek_ = has_read ? LastSeek::kUnused : LastSeek::kCounted;
  }

  void EndDeferral() {
    SeekInFile({target_.data(), target_bytes_});
    if (inner_->Valid() &&
        inner_->user_key().compare(placeholder_.user_key()) < 0) {
      placeholder_.Fail("a seek filter's bound is past a key of its file");
      inner_ = &placeholder_;
    }
  }

  void NoteUse() {
    if (seek_ == LastSeek::kUnused) seek_ = LastSeek::kUsed;
  }

  void CountSeek() noexcept {
    const LastSeek seek = std::exchange(seek_, LastSeek::kCounted);
    Prober* const prober =
        seek != LastSeek::kCounted ? Prober::OfThisThread() : nullptr;
    if (prober == nullptr) return;
    SeekCounts& counts = prober->seek_counts;
    if (seek == LastSeek::kDeferred) {
      ++counts.saved;
      range_->CountSaved(*prober);
    } else if (seek == LastSeek::kUnused) {
      ++counts.wasted;
      if (range_ != nullptr) {
        range_->CountWasted(*prober);
      } else if (prober->Draw<4>()) {
        table_.AddRanges();
      }
    }
    OpenFamily& family = table_.family();
    if (family.arbiter().seeks().CountSeek(*prober)) family.Step();
  }

  OpenTable& table_;
  const rocksdb::ReadOptions& read_;
  const Open open_;
  std::unique_ptr<InternalIterator> file_;
  Opaque* pinning_manager_ = nullptr;
  SeekRange* range_ = nullptr;  // Of the last seek.
  LastSeek seek_ = LastSeek::kCounted;
  bool has_scans_ = false;
  size_t target_bytes_ = 0;
  Placeholder placeholder_;
  std::array<char, Placeholder::kMostKeyBytes + kInternalKeySuffixBytes>
      target_;
};

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_BUDGET_SEEK_ITERATOR_H_
