#include "bloomline/builder.h"

#include <new>

#include "api/builder_state.h"
#include "bloomline/internal/key_hash.h"

namespace bloomline {
namespace {

using internal::BuilderState;

constexpr Status kOutOfMemory(Status::Code::kOutOfMemory,
                              "out of memory while building a filter");
constexpr Status kTooManyKeys(Status::Code::kLimitExceeded,
                              "a filter block holds at most 4 billion keys");

// Returns false if the hash has yet to be stored.
BLOOMLINE_INLINE bool TryAdd(BuilderState* state, uint64_t hash) {
  if (state == nullptr) return false;
  if (hash == state->last_hash) return state->hashes.size() > 0;
  if (!state->hashes.TryAdd(hash)) return false;
  state->last_hash = hash;
  state->hash_sum += hash;
  return true;
}

// Returns the first hash that has yet to be stored. The totals stay in locals,
// as the compiler must assume that storing a hash overwrites them.
const uint64_t* TryAddBatch(BuilderState& state, const uint64_t* next,
                            const uint64_t* end) {
  uint64_t last = state.last_hash;
  uint64_t sum = state.hash_sum;
  internal::HashStore::Appender appender(state.hashes);
  for (; next != end; ++next) {
    const uint64_t hash = *next;
    if (hash == last) continue;
    if (!appender.TryAdd(hash)) break;
    last = hash;
    sum += hash;
  }
  state.last_hash = last;
  state.hash_sum = sum;
  return next;
}

__attribute__((flatten, noinline)) void AddLongKey(Builder* builder,
                                                   std::string_view key) {
  builder->AddHash(internal::HashKey(key));
}

}  // namespace

Builder::Builder(const Sizing& sizing, uint32_t key_transform) noexcept
    : sizing_(sizing), key_transform_(key_transform) {}

Builder::Builder(Builder&& other) noexcept = default;
Builder& Builder::operator=(Builder&& other) noexcept = default;
Builder::~Builder() = default;

__attribute__((flatten)) void Builder::Add(std::string_view key) noexcept {
  if (!internal::IsShort(key)) return AddLongKey(this, key);
  AddHash(internal::HashKey(key));
}

void Builder::AddHash(uint64_t hash) noexcept {
  if (!TryAdd(state_.get(), hash)) AddSlowly(hash);
}

__attribute__((flatten)) void Builder::AddBatch(const std::string_view* keys,
                                                size_t count) noexcept {
  for (size_t i = 0; i < count; ++i) AddHash(internal::HashKey(keys[i]));
}

void Builder::AddHashBatch(const uint64_t* hashes, size_t count) noexcept {
  const uint64_t* const end = hashes + count;
  while (hashes != end) {
    if (key_count() > 0) hashes = TryAddBatch(*state_, hashes, end);
    if (hashes != end) AddHash(*hashes++);
  }
}

__attribute__((noinline)) void Builder::AddSlowly(uint64_t hash) noexcept {
  if (!status_.ok()) return;
  if (key_count() >= kMaxKeys) {
    status_ = kTooManyKeys;
    return;
  }
  try {
    if (!state_) state_ = std::make_unique<BuilderState>(sizing_.layout());
    state_->hashes.Add(hash);
    state_->last_hash = hash;
    state_->hash_sum += hash;
  } catch (const std::bad_alloc&) {
    status_ = kOutOfMemory;
  }
}

uint64_t Builder::key_count() const noexcept {
  return state_ ? state_->hashes.size() : 0;
}

Status Builder::Prepare(size_t* size) noexcept {
  if (!status_.ok()) return status_;
  if (key_count() > kMaxKeys) return kTooManyKeys;
  try {
    if (!state_) state_ = std::make_unique<BuilderState>(sizing_.layout());
    if (!state_->plan || state_->planned_hashes != key_count()) {
      state_->plan.emplace(state_->hashes, sizing_, state_->room_for);
      state_->planned_hashes = key_count();
    }
  } catch (const std::bad_alloc&) {
    return kOutOfMemory;
  }
  *size = state_->plan->size();
  return {};
}

Status Builder::Write(void* buffer, size_t capacity, size_t* size) noexcept {
  if (Status status = Prepare(size); !status.ok()) return status;
  if (capacity < *size) {
    return {Status::Code::kBufferTooSmall,
            "the buffer is smaller than the filter block"};
  }
  state_->plan->Write(key_transform_, static_cast<uint8_t*>(buffer));
  return {};
}

Status Builder::Finish(void* buffer, size_t capacity, size_t* size) noexcept {
  const Status status = Write(buffer, capacity, size);
  if (status.ok()) Reset();
  return status;
}

Status Builder::Finish(std::string* block) noexcept {
  size_t size = 0;
  if (Status status = Prepare(&size); !status.ok()) return status;
  try {
    block->resize(size);
  } catch (const std::bad_alloc&) {
    return kOutOfMemory;
  }
  return Finish(block->data(), size, &size);
}

void Builder::Reset() noexcept {
  state_.reset();
  status_ = Status();
}

}  // namespace bloomline
