#include "bloomline/filter.h"

#include <algorithm>
#include <utility>

#include "bloomline/hash.h"
#include "changing/errors.h"
#include "changing/kinds.h"
#include "changing/stats.h"

namespace bloomline {
namespace {

using internal::FilterBody;
using namespace internal::changing;

constexpr Status kReadOnly = InvalidArgument(
    "the filter is read-only: it is frozen, or borrows its bytes");

// Blocked and concurrent filters have the same bits.
FilterKind Family(FilterKind kind) {
  return kind == FilterKind::kConcurrent ? FilterKind::kBlocked : kind;
}

void MergeBits(const uint8_t* from, size_t size, uint8_t* to) {
  for (size_t i = 0; i < size; ++i) to[i] |= from[i];
}

}  // namespace

Status Filter::Create(const FilterOptions& options, Filter* filter) noexcept {
  return CatchOutOfMemory([&] {
    Shape shape;
    Status status = PlanShape(options, &shape);
    if (status.ok()) status = CheckLimit(shape, options.max_bytes);
    if (!status.ok()) return status;
    return Activate(AllocateBody(shape, options.max_bytes), Access::kWritable,
                    &filter->body_);
  });
}

Status Filter::Plan(const FilterOptions& options, FilterStats* stats) noexcept {
  return CatchOutOfMemory([&] {
    Shape shape;
    const Status status = PlanShape(options, &shape);
    if (status.ok()) *stats = StatsOfEmpty(shape);
    return status;
  });
}

__attribute__((aligned(64))) Status Filter::Add(std::string_view key,
                                                bool* was_new) noexcept {
  if (read_only()) return kReadOnly;
  return body_->adders->key(*body_, key, was_new);
}

Status Filter::AddHash(uint64_t hash, bool* was_new) noexcept {
  if (read_only()) return kReadOnly;
  return body_->adders->hash(*body_, hash, was_new);
}

Status Filter::AddBatch(const std::string_view* keys, size_t count,
                        bool* was_new) noexcept {
  if (read_only()) return kReadOnly;
  return body_->adders->keys(*body_, keys, count, was_new);
}

Status Filter::AddHashBatch(const uint64_t* hashes, size_t count,
                            bool* was_new) noexcept {
  if (read_only()) return kReadOnly;
  return body_->adders->hashes(*body_, hashes, count, was_new);
}

Status Filter::Remove(std::string_view key, bool* was_present) noexcept {
  return RemoveHash(Hash(key), was_present);
}

Status Filter::RemoveHash(uint64_t hash, bool* was_present) noexcept {
  if (kind() != FilterKind::kCounting) {
    return InvalidArgument("only a counting filter can remove keys");
  }
  if (read_only()) return kReadOnly;
  const bool removed = RemoveCounted(*body_, hash);
  if (was_present != nullptr) *was_present = removed;
  return {};
}

bool Filter::MayContain(std::string_view key) const noexcept {
  return !body_ || body_->lookups->key(*body_, key);
}

bool Filter::MayContainHash(uint64_t hash) const noexcept {
  return !body_ || body_->lookups->hash(*body_, hash);
}

void Filter::MayContainBatch(const std::string_view* keys, size_t count,
                             bool* answers) const noexcept {
  if (body_) return body_->lookups->keys(*body_, keys, count, answers);
  std::fill_n(answers, count, true);
}

void Filter::MayContainHashBatch(const uint64_t* hashes, size_t count,
                                 bool* answers) const noexcept {
  if (body_) return body_->lookups->hashes(*body_, hashes, count, answers);
  std::fill_n(answers, count, true);
}

Status Filter::Merge(const Filter& other) noexcept {
  if (read_only()) return kReadOnly;
  if (Family(kind()) != Family(other.kind())) {
    return InvalidArgument("filters of different kinds cannot be merged");
  }
  if (kind() == FilterKind::kScalable) {
    return InvalidArgument(
        "scalable filters cannot be merged: the union would miss the rate");
  }
  const FilterBody& from = *other.body_;
  if (from.size != body_->size || ProbesPerKey(from) != ProbesPerKey(*body_) ||
      from.shape.hash != body_->shape.hash) {
    return InvalidArgument(
        "filters of different capacity, rate or hash cannot be merged");
  }
  auto* merge = MergeBits;
  if (kind() == FilterKind::kConcurrent) merge = MergeBitsAtomically;
  if (kind() == FilterKind::kCounting) merge = MergeCounters;
  uint8_t* to = MutableBytes(*body_);
  return ForEachPiece(from, 0, [&](const uint8_t* piece, size_t size) {
    merge(piece, size, std::exchange(to, to + size));
    return Status();
  });
}

FilterKind Filter::kind() const noexcept {
  return body_ ? body_->shape.kind : FilterKind::kFrozen;
}

bool Filter::read_only() const noexcept {
  return !body_ || body_->adders == nullptr;
}

FilterStats Filter::Stats() const noexcept {
  return body_ ? StatsOf(*body_) : FilterStats();
}

}  // namespace bloomline
