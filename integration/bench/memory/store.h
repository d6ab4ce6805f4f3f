#ifndef BLOOMLINE_BENCH_MEMORY_STORE_H_
#define BLOOMLINE_BENCH_MEMORY_STORE_H_

#include <rocksdb/db.h>

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "memory/rows.h"
#include "memory/tuning.h"
#include "support/work_folder.h"

namespace bloomline::bench {

struct StoreShape {
  // A quarter of RocksDB's sizes at 10 million keys, which makes about 50 files
  // at any number of keys.
  static StoreShape InScale(Schema schema, uint64_t keys, std::string folder);

  Schema schema = Schema::kHashed;
  uint64_t keys = 0;
  // What RocksDB's default sizes of files, levels and memtables are divided by.
  uint64_t divisor = 1;
  std::string folder;  // Empty for the system's temporary folder.
};

// An open database, with a handle for each of its column families.
struct OpenFamilies {
  // Applies the budget that `tuning` names, if any.
  OpenFamilies(const StoreShape& shape, const Tuning& tuning,
               const std::shared_ptr<rocksdb::Cache>& cache,
               rocksdb::DBOptions options, const std::string& path);

  const std::vector<FamilyRows> rows;
  std::unique_ptr<rocksdb::DB> db;
  std::vector<std::unique_ptr<rocksdb::ColumnFamilyHandle>> handles;
};

// The files of one shape of store under any tuning, each written when it is
// first needed. A family has five sorted runs, with 88%, 9% and three times 1%
// of its keys.
class StoreShelf {
 public:
  explicit StoreShelf(StoreShape shape) : shape_(std::move(shape)) {}

  const StoreShape& shape() const { return shape_; }

  // The files must not change, so open them through LinkStore().
  const std::string& PathOf(const Tuning& tuning);

 private:
  const StoreShape shape_;
  std::map<std::string, std::unique_ptr<WorkFolder>> stores_;
};

}  // namespace bloomline::bench

#endif  // BLOOMLINE_BENCH_MEMORY_STORE_H_
