#ifndef BLOOMLINE_BENCH_MEMORY_OPEN_STORE_H_
#define BLOOMLINE_BENCH_MEMORY_OPEN_STORE_H_

#include <memory>

#include "bloomline/internal/filter_bits.h"
#include "engine/watched_files.h"
#include "memory/mixes.h"
#include "memory/store.h"
#include "support/random.h"

namespace bloomline::bench {

// A copy of a store, opened with an empty cache that holds its filters, indexes
// and data. Every call is thread-safe.
class OpenStore {
 public:
  OpenStore(StoreShelf& shelf, const Tuning& tuning, Memory memory,
            Mix::Extra extra, bool has_direct_reads = false);

  // One Get, MultiGet or seek. Throws WrongAnswer.
  void Read(const Mix& mix, Random& random) const;
  void Overwrite(Random& random) const;

  rocksdb::DB& db() const { return *families_.db; }
  WatchedFiles& files() const { return *files_; }

  // Pinned blocks can overfill some shards of a cache, or all. This takes that
  // excess from the capacity, and returns what is left of it as a share.
  double FitCache() const;

  // Point and seek filters. 0 without a budget.
  double FilterMebibytes() const;

 private:
  rocksdb::DBOptions OptionsFor(Mix::Extra extra, bool has_direct_reads) const;
  void MultiGet(size_t family, const Mix& mix, Random& random) const;
  void Seek(const Mix& mix, Random& random) const;

  const WorkFolder folder_;
  const std::shared_ptr<WatchedFiles> files_ = std::make_shared<WatchedFiles>();
  const std::unique_ptr<rocksdb::Env> env_ = rocksdb::NewCompositeEnv(files_);
  const size_t cache_bytes_;
  const std::shared_ptr<rocksdb::Cache> cache_;
  const OpenFamilies families_;
};

}  // namespace bloomline::bench

#endif  // BLOOMLINE_BENCH_MEMORY_OPEN_STORE_H_
