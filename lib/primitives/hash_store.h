#ifndef BLOOMLINE_LIB_PRIMITIVES_HASH_STORE_H_
#define BLOOMLINE_LIB_PRIMITIVES_HASH_STORE_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "bloomline/internal/bits.h"

namespace bloomline::internal {

// An append-only bag of hashes. It grows by chunks, so it never needs twice its
// memory as a vector does. Once large, it files each new hash into one of 256
// parts by its top byte. A build can then take one part at a time, and work on
// a piece of the filter that fits in the CPU's cache.
class HashStore {
  struct Part;

 public:
  // Adds without allocating, and keeps the count in a register meanwhile. The
  // store must not be used in any other way while an Appender exists.
  class Appender {
   public:
    explicit Appender(HashStore& store)
        : store_(store),
          parts_(store.parts_.data()),
          part_mask_(store.part_mask_) {}
    Appender(const Appender&) = delete;
    Appender& operator=(const Appender&) = delete;
    ~Appender() { store_.size_ += added_; }

    // Returns false, having done nothing, if there is no room.
    BLOOMLINE_INLINE bool TryAdd(uint64_t hash) {
      Part& part = parts_[(hash >> kPartShift) & part_mask_];
      uint64_t* const slot = part.next;
      if (slot == part.end) return false;
      part.next = slot + 1;
      *slot = hash;
      // The CPU's own prefetcher cannot follow writes to 256 places.
      __builtin_prefetch(slot + kPerLine, 1);
      ++added_;
      return true;
    }

   private:
    HashStore& store_;
    Part* const parts_;
    const uint64_t part_mask_;
    uint64_t added_ = 0;
  };

  enum class Filing {
    kExact,  // Every hash is in its own part, as a sort needs.
    kLoose,  // Filing starts later, and earlier hashes stay in part 0.
  };

  explicit HashStore(Filing filing = Filing::kExact)
      : parts_(1), filing_(filing) {}

  BLOOMLINE_INLINE bool TryAdd(uint64_t hash) {
    return Appender(*this).TryAdd(hash);
  }

  // Throws std::bad_alloc, leaving the contents as they were.
  BLOOMLINE_INLINE void Add(uint64_t hash) {
    if (!TryAdd(hash)) GrowAndAdd(hash);
  }

  uint64_t size() const { return size_; }
  size_t allocated_bytes() const { return allocated_chunks_ * sizeof(Chunk); }

  // Under Filing::kExact, parts cover equal, ascending ranges of hashes.
  size_t part_count() const { return parts_.size(); }
  static uint64_t FirstHashOfPart(size_t part) { return part << kPartShift; }

  // Calls `visit(hashes, count)` for each run of the part.
  template <typename Visit>
  void ForEachRunOfPart(size_t index, Visit visit) const {
    const Part& part = parts_[index];
    for (const Chunk* chunk = part.first; chunk; chunk = chunk->next) {
      const bool last = chunk == part.last;
      const size_t size =
          last ? static_cast<size_t>(part.next - chunk->hashes) : kPerChunk;
      for (size_t done = 0; done < size; done += kPerRun) {
        // Chunks are scattered, so the hardware cannot guess the next one.
        for (size_t i = 0; i < kPerRun && !last; i += kPerLine) {
          __builtin_prefetch(chunk->next->hashes + done + i);
        }
        visit(chunk->hashes + done, std::min(kPerRun, size - done));
      }
    }
  }

  template <typename Visit>
  void ForEachRun(Visit visit) const {
    for (size_t i = 0; i < parts_.size(); ++i) ForEachRunOfPart(i, visit);
  }

  // A copy in which no hash repeats. Needs Filing::kExact.
  HashStore Distinct() const;

 private:
  static constexpr int kPartShift = 56;
  static constexpr size_t kPerChunk = 255;
  static constexpr size_t kPerRun = 64;
  static constexpr size_t kPerLine = 8;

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

  void GrowAndAdd(uint64_t hash);
  void StartFiling();
  void SplitIntoParts();
  Chunk* NewChunk();

  std::vector<Part> parts_;
  Filing filing_;
  uint64_t part_mask_ = 0;
  uint64_t size_ = 0;
  std::vector<std::unique_ptr<Chunk[]>> slabs_;
  size_t unused_chunks_ = 0;  // At the end of the last slab.
  Chunk* unused_ = nullptr;
  size_t allocated_chunks_ = 0;
};

}  // namespace bloomline::internal

#endif  // BLOOMLINE_LIB_PRIMITIVES_HASH_STORE_H_
