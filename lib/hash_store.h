#ifndef BLOOMLINE_LIB_HASH_STORE_H_
#define BLOOMLINE_LIB_HASH_STORE_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "bits.h"

namespace bloomline::internal {

// An append-only bag of hashes that never copies itself to grow. Once large, it
// files them by their top byte as they arrive, which is the first pass of a
// sort at no cost in memory, and lets a build work through the cache in parts.
class HashStore {
 public:
  HashStore() : parts_(1) {}

  // Returns false, having done nothing, if that would need an allocation.
  BLOOMLINE_INLINE bool TryAdd(uint64_t hash) {
    Part& part = parts_[(hash >> kPartShift) & part_mask_];
    if (part.next == part.end) return false;
    *part.next++ = hash;
    ++size_;
    return true;
  }

  // Throws std::bad_alloc, leaving the contents as they were.
  BLOOMLINE_INLINE void Add(uint64_t hash) {
    if (!TryAdd(hash)) GrowAndAdd(hash);
  }

  uint64_t size() const { return size_; }
  size_t allocated_bytes() const { return allocated_chunks_ * sizeof(Chunk); }

  // Parts cover equal, ascending ranges of hashes.
  size_t part_count() const { return parts_.size(); }
  static uint64_t FirstHashOfPart(size_t part) { return part << kPartShift; }

  // Calls `visit(hashes, count)` for each run of the part.
  template <typename Visit>
  void ForEachRunOfPart(size_t index, Visit visit) const {
    const Part& part = parts_[index];
    for (const Chunk* chunk = part.first; chunk; chunk = chunk->next) {
      const bool last = chunk == part.last;
      // Chunks are scattered, so the hardware cannot guess the next one.
      if (!last) Prefetch(*chunk->next);
      visit(chunk->hashes,
            last ? static_cast<size_t>(part.next - chunk->hashes) : kPerChunk);
    }
  }

  template <typename Visit>
  void ForEachRun(Visit visit) const {
    for (size_t i = 0; i < parts_.size(); ++i) ForEachRunOfPart(i, visit);
  }

  // A copy in which no hash repeats.
  HashStore Distinct() const;

 private:
  static constexpr int kPartShift = 56;
  static constexpr size_t kPerChunk = 255;

  struct Chunk {
    Chunk* next;
    uint64_t hashes[kPerChunk];
  };

  struct Part {
    uint64_t* next = nullptr;
    uint64_t* end = nullptr;
    Chunk* first = nullptr;
    Chunk* last = nullptr;
  };

  static void Prefetch(const Chunk& chunk) {
    for (size_t i = 0; i < kPerChunk; i += 8) {
      __builtin_prefetch(&chunk.hashes[i]);
    }
  }

  void GrowAndAdd(uint64_t hash);
  void SplitIntoParts();
  Chunk* NewChunk();

  std::vector<Part> parts_;
  uint64_t part_mask_ = 0;
  uint64_t size_ = 0;
  std::vector<std::unique_ptr<Chunk[]>> slabs_;
  size_t unused_chunks_ = 0;  // At the end of the last slab.
  Chunk* unused_ = nullptr;
  size_t allocated_chunks_ = 0;
};

}  // namespace bloomline::internal

#endif  // BLOOMLINE_LIB_HASH_STORE_H_
