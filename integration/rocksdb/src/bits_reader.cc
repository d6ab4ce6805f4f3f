#include "bits_reader.h"

#include <algorithm>
#include <cstddef>
#include <new>
#include <string>
#include <string_view>

#include "bloomline/internal/block_magic.h"
#include "bloomline/internal/filter_bits.h"
#include "bloomline/reader.h"

namespace bloomline::internal {
namespace {

// The most keys that MultiGet passes at once.
constexpr int kBatchSize = 32;

// RocksDB's reader takes a block this short as "always absent".
constexpr size_t kStockTrailerSize = 5;

// One of ours whose zero byte is damaged could pass for a Ribbon filter.
bool MayBeStock(const rocksdb::Slice& block) {
  return block.size() > kStockTrailerSize &&
         !block.ends_with(kBlockMagic.substr(1));
}

class PlainReader final : public rocksdb::FilterBitsReader {
 public:
  explicit PlainReader(const Reader& reader) : reader_(reader) {}

  bool MayMatch(const rocksdb::Slice& key) override {
    return reader_.MayContain(key.ToStringView());
  }

  void MayMatch(int count, rocksdb::Slice** keys, bool* answers) override {
    // An array of views would be zeroed first, for a tenth of the time.
    alignas(std::string_view)
        std::byte room[kBatchSize * sizeof(std::string_view)];
    auto* const views = reinterpret_cast<std::string_view*>(room);
    for (int start = 0; start < count; start += kBatchSize) {
      const int size = std::min(kBatchSize, count - start);
      for (int i = 0; i < size; ++i) {
        new (views + i) std::string_view(keys[start + i]->ToStringView());
      }
      reader_.MayContainBatch(views, size, answers + start);
    }
  }

 private:
  const Reader reader_;
};

// Answers "maybe" if the transform throws.
class TransformingReader final : public rocksdb::FilterBitsReader {
 public:
  TransformingReader(const Reader& reader, const NamedTransform& transform)
      : reader_(reader), transform_(transform) {}

  bool MayMatch(const rocksdb::Slice& key) override try {
    std::string scratch;
    return reader_.MayContainHash(
        transform_.Hash(key.ToStringView(), &scratch));
  } catch (...) {
    return true;
  }

  void MayMatch(int count, rocksdb::Slice** keys, bool* answers) override try {
    std::string scratch;
    uint64_t hashes[kBatchSize];
    for (int start = 0; start < count; start += kBatchSize) {
      const int size = std::min(kBatchSize, count - start);
      for (int i = 0; i < size; ++i) {
        hashes[i] = transform_.Hash(keys[start + i]->ToStringView(), &scratch);
      }
      reader_.MayContainHashBatch(hashes, size, answers + start);
    }
  } catch (...) {
    std::fill_n(answers, count, true);
  }

 private:
  const Reader reader_;
  const NamedTransform& transform_;
};

}  // namespace

rocksdb::FilterBitsReader* NewBitsReader(
    const rocksdb::Slice& block, const NamedTransform* transform,
    const rocksdb::FilterPolicy& stock) noexcept try {
  Reader reader;
  const Status status = Reader::Open(block.ToStringView(), &reader,
                                     transform ? transform->id : 0);
  if (transform != nullptr && status.ok()) {
    return new TransformingReader(reader, *transform);
  }
  // A stock block holds keys as they were written, so it is wrong for a
  // comparator that needs a transform.
  if (transform == nullptr && status.code() == Status::Code::kUnknownFormat &&
      MayBeStock(block)) {
    return stock.GetFilterBitsReader(block);
  }
  // If the block did not open, `reader` answers "maybe".
  return new PlainReader(reader);
} catch (const std::bad_alloc&) {
  return nullptr;
}

}  // namespace bloomline::internal
