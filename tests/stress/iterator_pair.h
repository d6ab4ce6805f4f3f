#ifndef BLOOMLINE_TESTS_STRESS_ITERATOR_PAIR_H_
#define BLOOMLINE_TESTS_STRESS_ITERATOR_PAIR_H_

#include <rocksdb/db.h>

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "session.h"

namespace bloomline::stress {

// An ordinary iterator on each of two databases. They make the same moves, and
// any difference in status, key, value or columns throws.
class IteratorPair {
 public:
  struct Source {
    rocksdb::DB* db;
    const rocksdb::Snapshot* snapshot = nullptr;
  };

  // It adds bounds to `options` at random. Only the subject's iterator tails.
  IteratorPair(const char* kind, Source subject, Source reference,
               rocksdb::ReadOptions options, const Life& life, Random& random,
               Ledger* ledger);

  // Mostly new bounds and a seek, and then a few steps. Now and then it only
  // steps on from where the last scan ended.
  void Scan();

  // Not with a snapshot.
  void Refresh();

  // Throws if a key that pin_data promised to keep has changed.
  void CheckPinnedKeys();

 private:
  enum Move { kSeek, kSeekForPrev, kSeekToFirst, kSeekToLast, kNext, kPrev };

  void ChooseBounds();
  void MoveBoth(Move move);
  void Make(Move move, rocksdb::Iterator& row) const;
  bool AreAlike() const;
  [[noreturn]] void Fail(const std::string& what) const;

  const char* const kind_;
  const Life& life_;
  Random& random_;
  Ledger* const ledger_;
  rocksdb::ReadOptions options_;
  // The ledger's count of writes when the iterators last saw all of them.
  uint64_t writes_seen_;
  std::string target_;
  std::string lower_;
  std::string upper_;
  rocksdb::Slice lower_bound_;
  rocksdb::Slice upper_bound_;
  std::vector<Move> moves_;  // Since the last seek.
  std::vector<std::pair<rocksdb::Slice, std::string>> pinned_keys_;
  std::unique_ptr<rocksdb::Iterator> found_;
  std::unique_ptr<rocksdb::Iterator> expected_;
};

}  // namespace bloomline::stress

#endif  // BLOOMLINE_TESTS_STRESS_ITERATOR_PAIR_H_
