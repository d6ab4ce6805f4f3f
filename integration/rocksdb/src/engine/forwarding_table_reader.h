#ifndef BLOOMLINE_ROCKSDB_SRC_ENGINE_FORWARDING_TABLE_READER_H_
#define BLOOMLINE_ROCKSDB_SRC_ENGINE_FORWARDING_TABLE_READER_H_

#include <memory>

#include "engine/table_reader.h"

namespace bloomline::internal {

// Passes on the calls that ask no filter. The subclass `Reader` has the others.
// It also has stock(), which takes the calls, and Enter(), whose result lasts
// while a call may ask for the index.
template <typename Reader>
class ForwardingTableReader : public TableReader {
 public:
  Opaque* NewRangeTombstoneIterator(const rocksdb::ReadOptions& read) final {
    return inner().NewRangeTombstoneIterator(read);
  }
#if BLOOMLINE_ROCKSDB_SINCE(8, 7)
  Opaque* NewRangeTombstoneIterator(rocksdb::SequenceNumber read_seqno,
                                    const rocksdb::Slice* timestamp) final {
    return inner().NewRangeTombstoneIterator(read_seqno, timestamp);
  }
#endif
  uint64_t ApproximateOffsetOf(
      BLOOMLINE_FIRST_FROM_8_2(const rocksdb::ReadOptions& read)
          const rocksdb::Slice& key,
      Caller caller) final {
    const auto call = reader().Enter();
    return inner().ApproximateOffsetOf(BLOOMLINE_FIRST_FROM_8_2(read) key,
                                       caller);
  }
  uint64_t ApproximateSize(
      BLOOMLINE_FIRST_FROM_8_2(const rocksdb::ReadOptions& read)
          const rocksdb::Slice& start,
      const rocksdb::Slice& end, Caller caller) final {
    const auto call = reader().Enter();
    return inner().ApproximateSize(BLOOMLINE_FIRST_FROM_8_2(read) start, end,
                                   caller);
  }
  rocksdb::Status ApproximateKeyAnchors(const rocksdb::ReadOptions& read,
                                        Opaque& anchors) final {
    const auto call = reader().Enter();
    return inner().ApproximateKeyAnchors(read, anchors);
  }
  void SetupForCompaction() final { inner().SetupForCompaction(); }
  std::shared_ptr<const rocksdb::TableProperties> GetTableProperties()
      const final {
    return inner().GetTableProperties();
  }
  void Prepare(const rocksdb::Slice& target) final { inner().Prepare(target); }
  rocksdb::Status Prefetch(
      BLOOMLINE_FIRST_FROM_8_2(const rocksdb::ReadOptions& read)
          const rocksdb::Slice* begin,
      const rocksdb::Slice* end) final {
    const auto call = reader().Enter();
    return inner().Prefetch(BLOOMLINE_FIRST_FROM_8_2(read) begin, end);
  }
  rocksdb::Status DumpTable(
      rocksdb::WritableFile* out
          BLOOMLINE_LAST_FROM_10_10(bool shows_sequence_numbers)) final {
    const auto call = reader().Enter();
    return inner().DumpTable(
        out BLOOMLINE_LAST_FROM_10_10(shows_sequence_numbers));
  }
  rocksdb::Status VerifyChecksum(
      const rocksdb::ReadOptions& read,
      Caller caller BLOOMLINE_LAST_FROM_10_8(bool meta_blocks_only)) final {
    const auto call = reader().Enter();
    return inner().VerifyChecksum(
        read, caller BLOOMLINE_LAST_FROM_10_8(meta_blocks_only));
  }
#if BLOOMLINE_ROCKSDB_SINCE(9, 4)
  void MarkObsolete(uint32_t uncache_aggressiveness) final {
    inner().MarkObsolete(uncache_aggressiveness);
  }
#endif

 private:
  Reader& reader() { return static_cast<Reader&>(*this); }
  TableReader& inner() const {
    return static_cast<const Reader&>(*this).stock();
  }
};

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_ENGINE_FORWARDING_TABLE_READER_H_
