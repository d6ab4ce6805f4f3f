#ifndef BLOOMLINE_BENCH_SEEKS_SEEK_READER_H_
#define BLOOMLINE_BENCH_SEEKS_SEEK_READER_H_

#include <memory>
#include <string>
#include <vector>

#include "engine/watched_files.h"
#include "seeks/seek_store.h"

namespace bloomline::bench {

// A private copy of a store, opened with an empty cache, for one thread.
class SeekReader {
 public:
  SeekReader(const SeekStore& store, const SeekTuning& tuning,
             const SeekOptions& options);

  // Throws WrongAnswer unless the scan finds just the rows that were written.
  void CheckScan(const SeekScan& scan, const std::string& target) const;

  // These two are for timing, and only count the rows.
  size_t CountRows(const SeekScan& scan, const std::string& target) const;
  size_t CountAllRows() const;

  // Now and then it flushes, and waits for the compactions.
  void Overwrite(Random& random);

  WatchedFiles& files() const { return *files_; }
  // Of seek filters; 0 without a budget.
  double FilterMebibytes() const;

 private:
  template <typename Visit>
  void ForEachRow(const SeekScan& scan, const std::string& target,
                  const Visit& visit) const;

  const SeekStore& store_;
  const WorkFolder folder_;
  std::vector<uint8_t> versions_;
  size_t overwrites_ = 0;
  const std::shared_ptr<WatchedFiles> files_ = std::make_shared<WatchedFiles>();
  const std::unique_ptr<rocksdb::Env> env_ = rocksdb::NewCompositeEnv(files_);
  std::shared_ptr<FilterBudget> budget_;
  std::unique_ptr<rocksdb::DB> db_;
};

}  // namespace bloomline::bench

#endif  // BLOOMLINE_BENCH_SEEKS_SEEK_READER_H_
