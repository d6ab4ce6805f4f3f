#ifndef BLOOMLINE_ROCKSDB_SRC_BITS_READER_H_
#define BLOOMLINE_ROCKSDB_SRC_BITS_READER_H_

#include "bloomline/rocksdb.h"
#include "key_transform.h"
#include "sampler.h"

namespace bloomline::internal {

// Where a reader reports its probes, if `sampler` is not null.
struct SampleSink {
  Sampler* sampler = nullptr;
  uint32_t source = 0;
};

// Returns a reader for any filter block. `block` must outlive the reader, but
// the policy need not. `stock` opens RocksDB's own blocks. `transform` may be
// null. If memory runs out the result is null, which RocksDB takes as "maybe".
rocksdb::FilterBitsReader* NewBitsReader(const rocksdb::Slice& block,
                                         const NamedTransform* transform,
                                         const rocksdb::FilterPolicy& stock,
                                         SampleSink sink = {}) noexcept;

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_BITS_READER_H_
