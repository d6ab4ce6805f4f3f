#ifndef BLOOMLINE_BENCH_FILTERS_FILTER_SHELF_H_
#define BLOOMLINE_BENCH_FILTERS_FILTER_SHELF_H_

#include <cstddef>
#include <memory>
#include <vector>

#include "bloomline/internal/filter_bits.h"
#include "subjects/key_set.h"
#include "subjects/policies.h"

namespace bloomline::bench {

struct Block {
  std::unique_ptr<const char[]> owner;
  rocksdb::Slice bytes;
};

// Builds filters as one table file would: one builder serves them all.
class BlockMaker {
 public:
  // Throws if the policy builds no filter.
  explicit BlockMaker(const Policy& policy);

  Block Make(const KeyList& keys, size_t first, size_t count);

 private:
  const rocksdb::BlockBasedTableOptions table_;
  std::unique_ptr<rocksdb::FilterBitsBuilder> builder_;
};

// Readers over copies of blocks, each on a cache line as under the aligning
// allocator.
class FilterShelf {
 public:
  // Takes `blocks` in turn until it has `count` filters.
  FilterShelf(const Policy& policy, const std::vector<Block>& blocks,
              size_t count);

  rocksdb::FilterBitsReader& operator[](size_t i) const { return *readers_[i]; }

 private:
  struct alignas(64) Line {
    char bytes[64];
  };

  std::vector<Line> lines_;
  std::vector<std::unique_ptr<rocksdb::FilterBitsReader>> readers_;
};

}  // namespace bloomline::bench

#endif  // BLOOMLINE_BENCH_FILTERS_FILTER_SHELF_H_
