#include "filters/filter_shelf.h"

#include <cstring>
#include <stdexcept>

#include "bloomline/internal/bits.h"

namespace bloomline::bench {

BlockMaker::BlockMaker(const Policy& policy)
    : table_(TableOptionsFor(policy)),
      builder_(policy.filter->GetBuilderWithContext(
          rocksdb::FilterBuildingContext(table_))) {
  if (builder_ == nullptr) {
    throw std::runtime_error("'" + policy.spec + "' builds no filter");
  }
}

Block BlockMaker::Make(const KeyList& keys, size_t first, size_t count) {
  rocksdb::FilterBitsBuilder& builder = *builder_;
  for (size_t i = first; i < first + count; ++i) builder.AddKey(keys[i]);
  Block block;
  block.bytes = builder.Finish(&block.owner);
  return block;
}

FilterShelf::FilterShelf(const Policy& policy, const std::vector<Block>& blocks,
                         size_t count) {
  std::vector<size_t> starts{0};
  for (size_t i = 0; i < count; ++i) {
    const size_t size = blocks[i % blocks.size()].bytes.size();
    starts.push_back(starts[i] +
                     internal::DivideRoundingUp(size, sizeof(Line)));
  }
  lines_.resize(starts.back());
  for (size_t i = 0; i < count; ++i) {
    const rocksdb::Slice& block = blocks[i % blocks.size()].bytes;
    char* const copy = reinterpret_cast<char*>(lines_.data() + starts[i]);
    std::memcpy(copy, block.data(), block.size());
    readers_.emplace_back(
        policy.filter->GetFilterBitsReader({copy, block.size()}));
  }
}

}  // namespace bloomline::bench
