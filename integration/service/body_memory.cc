#include "body_memory.h"

#include <malloc.h>

#include <algorithm>
#include <stdexcept>
#include <string>
#include <utility>

#include "bloomline/internal/units.h"

namespace bloomline::service {
namespace {

constexpr uint64_t kDefaultBodyMemory = 128 << 20;

// A body of one long key is in memory five times: as it came, twice in the
// parser's buffers, which grow by doubling, and parsed.
constexpr uint64_t kCopiesOfBody = 5;

// However short a key is, it has a JSON value, a string, its part of a command
// to Redis, and an answer.
constexpr uint64_t kBytesPerKey = 256;
constexpr uint64_t kShortestKey = sizeof("\"\",") - 1;

}  // namespace

BodyMemory::BodyMemory(uint64_t limit, uint64_t max_body_bytes,
                       size_t max_batch_keys)
    : max_batch_keys_(max_batch_keys), free_(limit) {
  const uint64_t least = 2 * CostOf(max_body_bytes);
  if (limit == 0) free_ = std::max(kDefaultBodyMemory, 2 * least);
  if (free_ < least) {
    throw std::runtime_error("--max-body-memory must be at least " +
                             FormatCount(least) +
                             " bytes to take a body of --max-body-bytes");
  }
#ifdef __GLIBC__
  // Left to itself, glibc raises these after the first large body, and then
  // keeps freed bodies in each of its many arenas, beyond any limit of ours.
  mallopt(M_MMAP_THRESHOLD, 512 << 10);
  mallopt(M_TRIM_THRESHOLD, 1 << 20);
#endif
}

uint64_t BodyMemory::CostOf(uint64_t body_bytes) const {
  // No machine has more, and the sums cannot overflow.
  const uint64_t bytes = std::min(body_bytes, uint64_t{1} << 56);
  return kCopiesOfBody * bytes +
         kBytesPerKey *
             std::min<uint64_t>(bytes / kShortestKey, max_batch_keys_);
}

bool BodyMemory::Share::Grow(uint64_t body_bytes,
                             std::chrono::milliseconds patience) {
  const uint64_t more =
      memory_->CostOf(body_bytes) - memory_->CostOf(body_bytes_);
  std::unique_lock lock(memory_->mutex_);
  if (!memory_->released_.wait_for(
          lock, patience, [&] { return more <= memory_->free_ / 2; })) {
    return false;
  }
  memory_->free_ -= more;
  body_bytes_ = body_bytes;
  return true;
}

void BodyMemory::Share::Release() {
  if (body_bytes_ == 0) return;
  const std::lock_guard lock(memory_->mutex_);
  memory_->free_ += memory_->CostOf(std::exchange(body_bytes_, 0));
  memory_->released_.notify_all();
}

}  // namespace bloomline::service
