#ifndef BLOOMLINE_ROCKSDB_SRC_BUDGET_TABLE_CACHE_H_
#define BLOOMLINE_ROCKSDB_SRC_BUDGET_TABLE_CACHE_H_

#include <atomic>

#include "engine/intercepting_cache.h"

namespace bloomline::internal {

class CacheLink;
class OpenTable;

// The block cache that a table reader gets in place of the user's. It takes the
// reader's requests for filters to the OpenTable.
class TableCache final : public InterceptingCache {
 public:
  // `link` hears of the index and data blocks that are used.
  TableCache(rocksdb::Cache& target, CacheLink& link)
      : InterceptingCache(target), link_(link) {}

  // The one table that asks this cache for filters, or null. Tables whose
  // filter is pinned may also use it, for their other blocks.
  std::atomic<OpenTable*> table{nullptr};

 private:
  Handle* Find(const Request& request) override;
  bool Withholds(const Offer& offer) override;
  void OnReturn(const ParsedBlock& block) noexcept override;
  void OnUse(Role role, const rocksdb::Slice& key, size_t bytes,
             Handle* handle) noexcept override;

  OpenTable* TableThatAsksFor(Role role) const;

  CacheLink& link_;
};

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_BUDGET_TABLE_CACHE_H_
