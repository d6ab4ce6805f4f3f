#ifndef BLOOMLINE_BENCH_MEMORY_HASHED_STORE_H_
#define BLOOMLINE_BENCH_MEMORY_HASHED_STORE_H_

// A store of any size whose keys are computed, so that they take no memory, and
// whose filters, indexes and data all share one block cache.

#include <rocksdb/db.h>

#include <cstdint>
#include <memory>
#include <string>

#include "engine/watched_files.h"
#include "memory/get_mix.h"
#include "support/random.h"
#include "support/work_folder.h"

namespace bloomline::bench {

struct StoreShape {
  uint64_t keys = 10'000'000;
  // What RocksDB's default sizes of files, levels and memtables are divided by.
  uint64_t divisor = 1;
  std::string folder;  // Empty for the system's temporary folder.
};

// How the files are written.
struct FilterChoice {
  std::string spec;
  bool is_partitioned = false;
};

// How they are read.
struct Tuning {
  size_t cache_bytes = 0;
  double high_pri_pool_ratio = 0.5;
  bool optimizes_for_hits = false;
  std::string spec =
      {};  // If set, another budget than the files were written by.
  bool is_on_disk = false;  // With direct reads, writes, and the usual shards.
};

std::string Describe(const FilterChoice& filter, const Tuning& tuning);

// The files: five sorted runs, with 88%, 9% and three times 1% of the keys.
// Keys have 32 bytes and values 100, which LZ4 halves.
class HashedStore {
 public:
  HashedStore(const StoreShape& shape, FilterChoice filter);

  const StoreShape& shape() const { return shape_; }
  const FilterChoice& filter() const { return filter_; }
  const std::string& path() const { return folder_.path(); }

  rocksdb::Options OptionsFor(const Tuning& tuning, rocksdb::Env* env,
                              std::shared_ptr<FilterBudget>* budget) const;

 private:
  const StoreShape shape_;
  const FilterChoice filter_;
  const WorkFolder folder_;
};

// Such a store, opened with an empty cache. Every call is thread-safe.
class OpenStore {
 public:
  OpenStore(const HashedStore& store, const Tuning& tuning);

  // Throws WrongAnswer.
  void Get(const GetMix& mix, Random& random) const;
  void Overwrite(Random& random) const;

  const WatchedFiles& files() const { return *files_; }
  // 0 without a budget.
  double FilterMebibytes() const;

 private:
  const uint64_t keys_;
  const std::shared_ptr<WatchedFiles> files_ = std::make_shared<WatchedFiles>();
  const std::unique_ptr<rocksdb::Env> env_ = rocksdb::NewCompositeEnv(files_);
  std::shared_ptr<FilterBudget> budget_;
  std::unique_ptr<rocksdb::DB> db_;
};

}  // namespace bloomline::bench

#endif  // BLOOMLINE_BENCH_MEMORY_HASHED_STORE_H_
