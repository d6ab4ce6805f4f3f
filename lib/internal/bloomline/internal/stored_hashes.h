#ifndef BLOOMLINE_INTERNAL_STORED_HASHES_H_
#define BLOOMLINE_INTERNAL_STORED_HASHES_H_

#include <cstddef>
#include <cstdint>
#include <functional>

#include "bloomline/builder.h"
#include "bloomline/internal/room.h"

namespace bloomline::internal {

// What an integration needs to size a block late, verify a build and account
// for its memory. This header is not installed.
class StoredHashes {
 public:
  // Builder::Prepare(). Unless `room_for` is null, the block then grows into
  // its room, for a lower rate.
  static Status Prepare(Builder& builder, RoomFor room_for,
                        size_t* size) noexcept;

  // Builder::Finish() without the reset.
  static Status FinishAndKeep(Builder& builder, void* buffer, size_t capacity,
                              size_t* size) noexcept;

  // Calls `visit(hashes, count)` until it has seen every stored hash.
  static void ForEachRun(
      const Builder& builder,
      const std::function<void(const uint64_t*, size_t)>& visit);

  // Whether the stored hashes still add up to the sum of those that were added.
  static bool Intact(const Builder& builder) noexcept;

  // An estimate of the memory that the builder holds now. Takes constant time.
  static size_t HeldBytes(const Builder& builder) noexcept;

  // An estimate of the most that it will hold inside Prepare().
  static size_t PeakBytes(const Builder& builder) noexcept;
};

}  // namespace bloomline::internal

#endif  // BLOOMLINE_INTERNAL_STORED_HASHES_H_
