#include <algorithm>

#include "bloomline/seek.h"
#include "seeks/byte_code.h"
#include "seeks/image.h"
#include "seeks/slots.h"
#include "seeks/trie.h"

namespace bloomline {
namespace {

using Bound = SeekFilter::Bound;

// A bound in two parts, so that a long common prefix needs no buffer.
struct SplitBound {
  std::string_view tail() const { return {tail_bytes, tail_size}; }

  std::string_view head;  // The start of the target, or the common prefix.
  // It starts at about the first byte that differs from the target, so cutting
  // it here loses next to nothing.
  char tail_bytes[32];
  size_t tail_size = 0;
};

// With kAbove, `*bound` is at most the first key at or after `target`.
Bound FindBound(const uint64_t* words, std::string_view target,
                SplitBound* bound) {
  if (words == nullptr) return Bound::kUnknown;
  const seeks::Image image(words);
  if (image.header().entries == 0) return Bound::kNone;
  const std::string_view prefix = image.prefix();
  const int order = target.substr(0, prefix.size()).compare(prefix);
  if (order > 0) return Bound::kNone;
  // A target below the prefix has the same next key as the prefix itself.
  const std::string_view start = order < 0 ? prefix : target;
  const std::string_view rest = start.substr(prefix.size());

  const seeks::ByteCode code = image.code();
  seeks::BitString bits;
  code.Encode(rest, image.header().longest, &bits);
  const seeks::Found found = image.header().form == seeks::Form::kSlots
                                 ? SearchSlots(image, &bits)
                                 : SearchTrie(image, &bits);
  if (found.answer == Bound::kUnknown && order < 0) {
    bound->head = prefix;
    return Bound::kAbove;
  }
  if (found.answer != Bound::kAbove) return found.answer;

  // The bytes whose bits are all shared need no decoding.
  size_t bytes = 0;
  size_t at = 0;
  for (; bytes < rest.size(); ++bytes) {
    const size_t length = code.Length(rest[bytes]);
    if (length == 0 || at + length > found.shared) break;
    at += length;
  }
  bound->head = start.substr(0, prefix.size() + bytes);
  bound->tail_size = code.Decode(bits, at, found.length, bound->tail_bytes,
                                 sizeof(bound->tail_bytes));
  return Bound::kAbove;
}

}  // namespace

Bound SeekFilter::LowerBound(std::string_view target, char* bound,
                             size_t capacity,
                             size_t* bound_size) const noexcept {
  *bound_size = 0;
  SplitBound parts;
  const Bound answer = FindBound(words_.get(), target, &parts);
  if (answer != Bound::kAbove) return answer;
  size_t size = 0;
  for (const std::string_view part : {parts.head, parts.tail()}) {
    const size_t count = std::min(part.size(), capacity - size);
    std::copy_n(part.data(), count, bound + size);
    size += count;
  }
  if (std::string_view(bound, size) <= target) return Bound::kUnknown;
  *bound_size = size;
  return Bound::kAbove;
}

bool SeekFilter::MayContainRange(std::string_view low,
                                 std::string_view high) const noexcept {
  if (low >= high) return false;
  SplitBound bound;
  const Bound answer = FindBound(words_.get(), low, &bound);
  if (answer != Bound::kAbove) return answer == Bound::kUnknown;
  const int order = bound.head.compare(high.substr(0, bound.head.size()));
  return order != 0 ? order < 0 : bound.tail() < high.substr(bound.head.size());
}

int SeekFilter::precision() const noexcept {
  return words_ ? seeks::Image(words_.get()).header().precision : 0;
}

size_t SeekFilter::memory_bytes() const noexcept {
  return words_ ? seeks::Image(words_.get()).words() * sizeof(uint64_t) : 0;
}

}  // namespace bloomline
