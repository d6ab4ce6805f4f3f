#ifndef BLOOMLINE_BENCH_ENGINE_ENGINE_H_
#define BLOOMLINE_BENCH_ENGINE_ENGINE_H_

// What every run on a real database does with RocksDB.

#include <rocksdb/db.h>

#include <memory>
#include <string>
#include <utility>

#include "bloomline/internal/filter_bits.h"
#include "engine/database_options.h"
#include "subjects/key_set.h"
#include "subjects/policies.h"

namespace bloomline::bench {

// The policy and the block cache, but no budget yet.
rocksdb::Options BaseOptions(const Policy& policy, const KeySet& keys,
                             const DatabaseOptions& options);

// `open` passes its argument to DB::Open(), whose type varies by release.
template <typename Open>
std::unique_ptr<rocksdb::DB> OpenWith(const Open& open) {
#if BLOOMLINE_ROCKSDB_SINCE(10, 0)
  std::unique_ptr<rocksdb::DB> db;
#else
  rocksdb::DB* db = nullptr;
#endif
  Require(open(&db), "cannot open");
  return std::unique_ptr<rocksdb::DB>(std::exchange(db, nullptr));
}

// Makes the empty `folder` a database with the SST files of the closed one at
// `path`. Returns `folder`.
std::string LinkStore(const std::string& path, const std::string& folder);

void AwaitCompactions(rocksdb::DB& db);

size_t CountSortedRuns(rocksdb::DB& db);

// Data blocks touched since the statistics were made, in the cache or not.
uint64_t DataBlocksTouched(const rocksdb::Statistics& statistics);

}  // namespace bloomline::bench

#endif  // BLOOMLINE_BENCH_ENGINE_ENGINE_H_
