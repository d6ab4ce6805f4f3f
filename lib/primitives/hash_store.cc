#include "primitives/hash_store.h"

#include <algorithm>
#include <utility>

namespace bloomline::internal {
namespace {

// Up to here the hashes and their sorted copy fit in a 512 KiB L2 cache.
constexpr uint64_t kMaxUnsplitHashes = 32768;

// Up to here a Bloom filter of them fits in that cache, so parts would not
// help.
constexpr uint64_t kMaxLooseHashes = 8 * kMaxUnsplitHashes;

// 64 KiB, which allocators serve from their heap rather than by mmap.
constexpr size_t kMaxChunksPerSlab = 32;

}  // namespace

HashStore HashStore::Distinct() const {
  HashStore distinct;
  std::vector<uint64_t> sorted;
  for (size_t part = 0; part < parts_.size(); ++part) {
    sorted.clear();
    ForEachRunOfPart(part, [&](const uint64_t* hashes, size_t count) {
      sorted.insert(sorted.end(), hashes, hashes + count);
    });
    std::sort(sorted.begin(), sorted.end());
    sorted.erase(std::unique(sorted.begin(), sorted.end()), sorted.end());
    for (uint64_t hash : sorted) distinct.Add(hash);
  }
  return distinct;
}

void HashStore::GrowAndAdd(uint64_t hash) {
  const bool exact = filing_ == Filing::kExact;
  if (part_mask_ == 0 &&
      size_ >= (exact ? kMaxUnsplitHashes : kMaxLooseHashes)) {
    exact ? SplitIntoParts() : StartFiling();
    Add(hash);
    return;
  }
  Chunk* chunk = NewChunk();
  Part& part = parts_[(hash >> kPartShift) & part_mask_];
  (part.last ? part.last->next : part.first) = chunk;
  part.last = chunk;
  part.next = chunk->hashes;
  part.end = chunk->hashes + kPerChunk;
  TryAdd(hash);
}

void HashStore::StartFiling() {
  parts_.resize(size_t{1} << (64 - kPartShift));
  part_mask_ = parts_.size() - 1;
}

void HashStore::SplitIntoParts() {
  HashStore split;
  split.StartFiling();
  ForEachRun([&](const uint64_t* hashes, size_t count) {
    for (size_t i = 0; i < count; ++i) split.Add(hashes[i]);
  });
  *this = std::move(split);
}

HashStore::Chunk* HashStore::NewChunk() {
  if (unused_chunks_ == 0) {
    const size_t count =
        std::clamp<size_t>(allocated_chunks_, 1, kMaxChunksPerSlab);
    std::unique_ptr<Chunk[]> slab(new Chunk[count]);
    slabs_.push_back(std::move(slab));
    unused_ = slabs_.back().get();
    unused_chunks_ = count;
    allocated_chunks_ += count;
  }
  --unused_chunks_;
  unused_->next = nullptr;
  return unused_++;
}

}  // namespace bloomline::internal
