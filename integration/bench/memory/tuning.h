#ifndef BLOOMLINE_BENCH_MEMORY_TUNING_H_
#define BLOOMLINE_BENCH_MEMORY_TUNING_H_

// The options that an expert varies, and what RocksDB gets for them.

#include <rocksdb/cache.h>
#include <rocksdb/table.h>

#include <memory>
#include <string>

namespace bloomline::bench {

inline constexpr char kOurSpec[] = "bloomline.budget";
inline constexpr char kDefaultSpec[] = "bloomfilter:10";

enum class CacheKind { kLru, kHyperClock };

// What the two sides of a comparison have in common.
struct Memory {
  size_t bytes = 0;
  CacheKind cache = CacheKind::kLru;
};

// Each field starts at RocksDB's default.
struct Tuning {
  enum Partitions { kNone, kIndex, kIndexAndFilter };

  // These shape the files. Without a `spec`, the filters are Ribbon, at the
  // rate of Bloom with `last_bits` in the last level and `upper_bits` above it.
  std::string spec;
  int last_bits = 0;  // 0 for no filter, as optimize_filters_for_hits has it.
  int upper_bits = 0;
  int partitions = kNone;
  int index_restart_interval = 1;

  // These shape the cache.
  int pins_all = 0;
  int high_pri_percent = 50;
};

// Equal only for tunings that write the same files.
std::string DescribeFiles(const Tuning& tuning);
std::string Describe(const Tuning& tuning, CacheKind cache);

// With RocksDB's default number of shards.
std::shared_ptr<rocksdb::Cache> NewCache(const Tuning& tuning, Memory memory);

// Indexes and filters count against `cache`. A budget is not yet applied.
rocksdb::BlockBasedTableOptions TableOptionsFor(
    const Tuning& tuning, std::shared_ptr<rocksdb::Cache> cache);

}  // namespace bloomline::bench

#endif  // BLOOMLINE_BENCH_MEMORY_TUNING_H_
