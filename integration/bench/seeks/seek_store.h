#ifndef BLOOMLINE_BENCH_SEEKS_SEEK_STORE_H_
#define BLOOMLINE_BENCH_SEEKS_SEEK_STORE_H_

#include <rocksdb/db.h>

#include <memory>
#include <string>

#include "bloomline/rocksdb_budget.h"
#include "seeks/seek_rows.h"
#include "support/work_folder.h"

namespace bloomline::bench {

// How a store is opened.
struct SeekTuning {
  std::string spec;
  size_t cache_bytes = 0;
  double high_pri_pool_ratio = 0.5;
};

// The files of about five sorted runs. They never change: each opening works
// on links to them.
class SeekStore {
 public:
  // With a `prefix_length`, Ribbon filters hold those prefixes and no whole
  // keys.
  SeekStore(const SeekRows& rows, bool is_universal, size_t prefix_length,
            const SeekOptions& options);

  const SeekRows& rows() const { return rows_; }
  size_t sorted_runs() const { return sorted_runs_; }
  uint64_t file_bytes() const { return file_bytes_; }
  bool has_prefix_extractor() const { return prefix_length_ > 0; }

  // At two million rows, this many fill a 32nd of RocksDB's default memtable.
  size_t rows_per_flush() const { return rows_.keys.size() / kFlushes; }

  rocksdb::Options OptionsFor(const SeekTuning& tuning,
                              std::shared_ptr<FilterBudget>* budget) const;

  const std::string& path() const { return folder_.path(); }

  // A row's value after `version` overwrites.
  void ValueOf(size_t row, uint8_t version, std::string* value) const;

  // Leaves out the log.
  void Put(rocksdb::DB& db, size_t row, uint8_t version) const;

 private:
  static constexpr size_t kFlushes = 120;

  void Fill(rocksdb::DB& db, uint64_t seed) const;

  const SeekRows& rows_;
  const bool is_universal_;
  const size_t prefix_length_;
  const WorkFolder folder_;
  size_t sorted_runs_ = 0;
  uint64_t file_bytes_ = 0;
};

// Returns when no compaction is left to do, so that the tree is repeatable.
void FlushAndCompact(rocksdb::DB& db);

}  // namespace bloomline::bench

#endif  // BLOOMLINE_BENCH_SEEKS_SEEK_STORE_H_
