#ifndef BLOOMLINE_BUILDER_H_
#define BLOOMLINE_BUILDER_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "bloomline/sizing.h"
#include "bloomline/status.h"

namespace bloomline {

namespace internal {
struct BuilderState;
class StoredHashes;
}  // namespace internal

// Collects keys, then writes one filter block sized for the keys it was given.
// It holds 8 bytes per key until then. One thread may use it at a time.
//
//   Builder builder(sizing);
//   for (std::string_view key : keys) builder.Add(key);
//   std::string block;
//   Status status = builder.Finish(&block);
class Builder {
 public:
  static constexpr uint64_t kMaxKeys = 4'000'000'000;

  // If you normalise keys before adding them, name the method by a non-zero
  // `key_transform`. The block then opens only with the same number.
  explicit Builder(const Sizing& sizing = Sizing(),
                   uint32_t key_transform = 0) noexcept;
  Builder(Builder&& other) noexcept;
  Builder& operator=(Builder&& other) noexcept;
  ~Builder();

  // Keys may come in any order and may repeat. If one cannot be stored,
  // status() says why and Finish() fails, so no block ever lacks a key.
  void Add(std::string_view key) noexcept;
  void AddHash(uint64_t hash) noexcept;
  void AddBatch(const std::string_view* keys, size_t count) noexcept;
  void AddHashBatch(const uint64_t* hashes, size_t count) noexcept;

  // OK, or the reason why a key was not stored, until Reset().
  Status status() const noexcept { return status_; }

  // Keys stored. A key that repeats the one just before it does not count.
  uint64_t key_count() const noexcept;

  // Gives the exact size that Finish() will write unless more keys are added.
  // For Layout::kCompact this does most of the work, which Finish() reuses.
  Status Prepare(size_t* size) noexcept;

  // Writes the block at `buffer`, sets `*size` to its length, and resets the
  // builder for the next block. After a failure the keys are still held.
  Status Finish(void* buffer, size_t capacity, size_t* size) noexcept;

  // The same, replacing the contents of `*block`.
  Status Finish(std::string* block) noexcept;

  // Drops all keys and any error, and frees their memory.
  void Reset() noexcept;

 private:
  friend class internal::StoredHashes;

  void AddSlowly(uint64_t hash) noexcept;
  Status Write(void* buffer, size_t capacity, size_t* size) noexcept;

  Sizing sizing_;
  uint32_t key_transform_;
  Status status_;
  std::unique_ptr<internal::BuilderState> state_;  // Null while unused.
};

}  // namespace bloomline

#endif  // BLOOMLINE_BUILDER_H_
