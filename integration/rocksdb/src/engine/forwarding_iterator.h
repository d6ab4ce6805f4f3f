#ifndef BLOOMLINE_ROCKSDB_SRC_ENGINE_FORWARDING_ITERATOR_H_
#define BLOOMLINE_ROCKSDB_SRC_ENGINE_FORWARDING_ITERATOR_H_

#include <new>
#include <string>
#include <utility>

#include "engine/table_reader.h"

namespace bloomline::internal {

// Makes an iterator in `arena`, or on the heap if that is null. In an arena,
// RocksDB ends it by calling only its destructor.
template <typename Iterator, typename... Arguments>
Iterator* NewIteratorIn(rocksdb::Arena* arena, Arguments&&... arguments) {
  void* const memory =
      arena != nullptr ? arena->AllocateAligned(sizeof(Iterator), 0, nullptr) :
                       operator new(sizeof(Iterator));
  return new (memory) Iterator(std::forward<Arguments>(arguments)...);
}

// Passes on to another iterator the calls that do not move it.
class ForwardingIterator : public InternalIterator {
 public:
  ForwardingIterator(const ForwardingIterator&) = delete;
  ForwardingIterator& operator=(const ForwardingIterator&) = delete;

#if BLOOMLINE_ROCKSDB_SINCE(8, 7)
  void SetRangeDelReadSeqno(rocksdb::SequenceNumber read_seqno) final {
    inner_->SetRangeDelReadSeqno(read_seqno);
  }
#endif
  bool Valid() const override { return inner_->Valid(); }
  rocksdb::Slice key() const override { return inner_->key(); }
#if BLOOMLINE_ROCKSDB_SINCE(9, 1)
  uint64_t write_unix_time() const override {
    return inner_->write_unix_time();
  }
#endif
  rocksdb::Slice user_key() const override { return inner_->user_key(); }
  rocksdb::Slice value() const override { return inner_->value(); }
  rocksdb::Status status() const override { return inner_->status(); }
  bool MayBeOutOfLowerBound() override {
    return inner_->MayBeOutOfLowerBound();
  }
  IterBoundCheck UpperBoundCheckResult() override {
    return inner_->UpperBoundCheckResult();
  }
  void SetPinnedItersMgr(Opaque* manager) override {
    inner_->SetPinnedItersMgr(manager);
  }
  bool IsKeyPinned() const override { return inner_->IsKeyPinned(); }
  bool IsValuePinned() const override { return inner_->IsValuePinned(); }
  rocksdb::Status GetProperty(std::string name, std::string* value) override {
    return inner_->GetProperty(std::move(name), value);
  }
  void GetReadaheadState(Opaque* state) final {
    inner_->GetReadaheadState(state);
  }
  void SetReadaheadState(Opaque* state) override {
    inner_->SetReadaheadState(state);
  }
  bool IsDeleteRangeSentinelKey() const final {
    return inner_->IsDeleteRangeSentinelKey();
  }
#if BLOOMLINE_ROCKSDB_SINCE(10, 1)
  void Prepare(const Opaque* scans) final { PrepareScans(scans); }
#endif

 protected:
  ForwardingIterator() = default;

  // For MultiScan, which RocksDB has from 10.1.
  virtual void PrepareScans([[maybe_unused]] const Opaque* scans) {
#if BLOOMLINE_ROCKSDB_SINCE(10, 1)
    inner_->Prepare(scans);
#endif
  }

  InternalIterator* inner_ = nullptr;  // The subclass ends it.
};

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_ENGINE_FORWARDING_ITERATOR_H_
