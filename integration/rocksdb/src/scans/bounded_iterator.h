#ifndef BLOOMLINE_ROCKSDB_SRC_SCANS_BOUNDED_ITERATOR_H_
#define BLOOMLINE_ROCKSDB_SRC_SCANS_BOUNDED_ITERATOR_H_

#include <rocksdb/iterator.h>

#include <memory>
#include <optional>
#include <string_view>
#include <utility>

#include "bloomline/internal/filter_bits.h"
#include "bloomline/rocksdb.h"

namespace bloomline::internal {

// Shows only the rows of another iterator from `low` up to `high`, in bytewise
// order. The bounds must outlive it.
class BoundedIterator final : public rocksdb::Iterator {
 public:
  BoundedIterator(std::unique_ptr<rocksdb::Iterator> rows, std::string_view low,
                  std::optional<std::string_view> high)
      : rows_(std::move(rows)), low_(low), high_(high) {}

  bool Valid() const override {
    return rows_->Valid() && key().compare(low_) >= 0 && !IsPastEnd(key());
  }

  void SeekToFirst() override { rows_->Seek(low_); }
  void Seek(const rocksdb::Slice& target) override {
    rows_->Seek(target.compare(low_) < 0 ? low_ : target);
  }

  void SeekToLast() override {
    high_ ? SeekForPrev(*high_) : rows_->SeekToLast();
  }
  void SeekForPrev(const rocksdb::Slice& target) override {
    rows_->SeekForPrev(high_ && IsPastEnd(target) ? *high_ : target);
    if (rows_->Valid() && IsPastEnd(key())) rows_->Prev();
  }

  void Next() override { rows_->Next(); }
  void Prev() override { rows_->Prev(); }

  rocksdb::Slice key() const override { return rows_->key(); }
  rocksdb::Slice value() const override { return rows_->value(); }
  rocksdb::Slice timestamp() const override { return rows_->timestamp(); }
  const rocksdb::WideColumns& columns() const override {
    return rows_->columns();
  }
  rocksdb::Status status() const override { return rows_->status(); }

#if BLOOMLINE_ROCKSDB_SINCE(9, 8)
  bool PrepareValue() override { return rows_->PrepareValue(); }
#endif

 private:
  bool IsPastEnd(const rocksdb::Slice& key) const {
    return high_ && key.compare(*high_) >= 0;
  }

  const std::unique_ptr<rocksdb::Iterator> rows_;
  const rocksdb::Slice low_;
  const std::optional<rocksdb::Slice> high_;
};

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_SCANS_BOUNDED_ITERATOR_H_
