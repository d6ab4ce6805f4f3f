#ifndef BLOOMLINE_ROCKSDB_SRC_BUDGET_BOOKKEEPING_H_
#define BLOOMLINE_ROCKSDB_SRC_BUDGET_BOOKKEEPING_H_

// The heap that an open table takes beside the bits of its filters, in our
// objects and in RocksDB's. The sizes of RocksDB's are private, so the tests
// check these sums with a heap meter.

#include <cstddef>

#include "bloomline/internal/thin_filter.h"
#include "budget/open_table.h"
#include "budget/table_cache.h"

namespace bloomline::internal::bookkeeping {

// What an object takes with the allocator's header and rounding.
constexpr size_t Heap(size_t size) { return (size + 8 + 15) / 16 * 16; }

// The table with its reference counts, and its place in a roster. RocksDB adds
// a filter reader, the policy's name and a list of listeners. Before 9.8 there
// is also our handle for its index.
inline constexpr size_t kPerTable =
    Heap(sizeof(OpenTable) + 16) + sizeof(void*) + Heap(64) + Heap(24) +
    Heap(16) + (BLOOMLINE_ROCKSDB_SINCE(9, 8) ? 0 : Heap(sizeof(ParsedBlock)));

// A TableCache, and its places in CacheLink's two vectors, which may be half
// empty.
inline constexpr size_t kPerOwnCache =
    Heap(sizeof(TableCache)) + 4 * sizeof(void*);

// The reader of a partitioned filter also has a hash table of pinned
// partitions, which starts with 13 buckets.
inline constexpr size_t kPerPartitionedTable = 64 + Heap(13 * sizeof(void*));

// An entry of that hash table, and up to two buckets.
inline constexpr size_t kPerPinnedPartition = Heap(48) + 2 * sizeof(void*);

// The stand-in, its place in a roster and the header of its copy. RocksDB adds
// a parsed block with its one byte.
inline constexpr size_t kPerFilter = Heap(sizeof(StandIn)) + sizeof(void*) +
                                     sizeof(ThinFilter) + 8 + Heap(56) +
                                     Heap(1);

}  // namespace bloomline::internal::bookkeeping

#endif  // BLOOMLINE_ROCKSDB_SRC_BUDGET_BOOKKEEPING_H_
