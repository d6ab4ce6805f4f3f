#ifndef BLOOMLINE_ROCKSDB_SRC_BUDGET_TABLE_CACHE_H_
#define BLOOMLINE_ROCKSDB_SRC_BUDGET_TABLE_CACHE_H_

#include <atomic>

#include "engine/intercepting_cache.h"

namespace bloomline::internal {

class OpenTable;

// The block cache that a table reader gets in place of the user's. It takes the
// reader's requests for filters to the OpenTable.
class TableCache final : public InterceptingCache {
 public:
  using InterceptingCache::InterceptingCache;

  // Null in the cache that serves all tables whose filter is pinned. RocksDB
  // asks for those only while it opens them.
  std::atomic<OpenTable*> table{nullptr};

 private:
  Handle* Find(const Request& request) override;
  bool Withholds(const Offer& offer) override;
  void OnReturn(const ParsedBlock& block) noexcept override;
};

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_BUDGET_TABLE_CACHE_H_
