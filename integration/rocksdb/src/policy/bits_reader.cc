#include "policy/bits_reader.h"

#include <cstddef>
#include <new>

#include "bloomline/internal/block_magic.h"
#include "bloomline/reader.h"
#include "engine/stock_policy.h"

namespace bloomline::internal {
namespace {

// RocksDB's reader takes a block this short as "always absent".
constexpr size_t kStockTrailerSize = 5;

class BitsReader final : public rocksdb::FilterBitsReader {
 public:
  BitsReader(const Reader& reader, const NamedTransform* transform)
      : reader_(reader), transform_(transform) {}

  __attribute__((flatten)) bool MayMatch(const rocksdb::Slice& key) override {
    return ProbeKey(reader_, transform_, key);
  }

  __attribute__((flatten)) void MayMatch(int count, rocksdb::Slice** keys,
                                         bool* answers) override {
    ProbeKeys(reader_, transform_, count, keys, answers);
  }

 private:
  const Reader reader_;
  const NamedTransform* const transform_;
};

}  // namespace

// Our magic
// starts with a zero byte. If that byte is damaged, RocksDB could read our
// block as a Ribbon filter and miss keys, so we check the rest of the magic.
bool MayBeStock(const rocksdb::Slice& block) {
  return block.size() > kStockTrailerSize &&
         !block.ends_with(kBlockMagic.substr(1));
}

rocksdb::FilterBitsReader* NewBitsReader(
    const rocksdb::Slice& block, const NamedTransform* transform) noexcept try {
  // If the block does not open, `reader` answers "maybe".
  Reader reader;
  const Status status = Reader::Open(block.ToStringView(), &reader,
                                     transform ? transform->id : 0);
  // A stock filter hashed the keys untransformed, so it would miss keys under a
  // comparator that needs a transform. Use it only if there is no transform.
  if (transform == nullptr && status.code() == Status::Code::kUnknownFormat &&
      MayBeStock(block)) {
    return StockPolicy().GetFilterBitsReader(block);
  }
  return new BitsReader(reader, status.ok() ? transform : nullptr);
} catch (const std::bad_alloc&) {
  return nullptr;
}

}  // namespace bloomline::internal
