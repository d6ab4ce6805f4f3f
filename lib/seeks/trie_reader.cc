#include <algorithm>

#include "seeks/trie.h"

namespace bloomline::seeks {
namespace {

using Bound = SeekFilter::Bound;

// Steps through the entries without putting their bits together.
class Cursor {
 public:
  explicit Cursor(const Image& image)
      : stream_(image.stream()),
        precision_(image.header().precision),
        step_order_(image.header().step_order),
        length_width_(BitWidth(image.header().longest)),
        offset_width_(image.header().offset_width),
        blocks_(
            internal::DivideRoundingUp(image.header().entries, kBlockEntries)),
        index_at_(image.header().stream_bits - blocks_ * offset_width_) {}

  size_t blocks() const { return blocks_; }
  size_t length() const { return length_; }
  size_t next_depth() const { return next_depth_; }

  // Moves to a block's first entry. Call EnterBlock() before Next().
  BLOOMLINE_INLINE void SeekBlock(size_t block) {
    const size_t at =
        Field(stream_, index_at_ + block * offset_width_, offset_width_);
    depth_ = 0;
    length_ = Field(stream_, at, length_width_);
    bits_at_ = at + length_width_;
    end_ = bits_at_ + length_;
  }

  BLOOMLINE_INLINE void EnterBlock() {
    next_depth_ = length_ - precision_ - ReadNumber(0);
  }

  BLOOMLINE_INLINE void Next() {
    const size_t step = ReadNumber(step_order_);
    const size_t distance = step / 2 + 1;
    // A branch on the direction would be mispredicted half of the time.
    const size_t rise = distance & (0 - step % 2);
    depth_ = next_depth_;
    next_depth_ = depth_ + 2 * rise - distance;
    length_ = depth_ + rise + precision_;
    bits_at_ = end_;
    end_ += rise + precision_;
  }

  // How many bits the entry shares with `target`, which agrees with it up to
  // its depth.
  BLOOMLINE_INLINE size_t Match(const BitString& target) const {
    return depth_ + CommonBits(stream_, bits_at_, target.data(), depth_,
                               length_ - depth_);
  }

  // Turns `*bits`, which agree with the entry before its depth, into the entry.
  BLOOMLINE_INLINE void CopyTo(BitString* bits) const {
    BitWriter writer(bits->data(), depth_ == 0 ? 0 : depth_ - 1);
    if (depth_ != 0) writer.Put(1, 1);
    writer.Copy(stream_, bits_at_, length_ - depth_);
    (*bits)[length_ / 64 + 1] = 0;
  }

 private:
  BLOOMLINE_INLINE size_t ReadNumber(size_t order) {
    const uint64_t next = Peek(stream_, end_);
    const size_t width = 2 * LeadingZeros(next) + 1 + order;
    end_ += width;
    return (next >> (64 - width)) - (size_t{1} << order);
  }

  const uint64_t* stream_;
  size_t precision_;
  size_t step_order_;
  size_t length_width_;
  size_t offset_width_;
  size_t blocks_;
  size_t index_at_;

  size_t depth_ = 0;  // 0 for a block's first entry, which is stored whole.
  size_t next_depth_ = 0;
  size_t length_ = 0;
  size_t bits_at_ = 0;
  size_t end_ = 0;
};

// Whether `target` is below an entry with which it shares `matched` bits.
BLOOMLINE_INLINE bool IsBelow(const BitString& target, size_t matched,
                              const Cursor& entry) {
  return matched < entry.length() && Field(target.data(), matched, 1) == 0;
}

BLOOMLINE_INLINE Found Above(const Cursor& entry, size_t matched,
                             BitString* target) {
  entry.CopyTo(target);
  return {Bound::kAbove, matched, entry.length()};
}

void MoveTo(size_t entry, Cursor* cursor) {
  if (entry % kBlockEntries != 0) return cursor->Next();
  cursor->SeekBlock(entry / kBlockEntries);
  cursor->EnterBlock();
}

}  // namespace

Found SearchTrie(const Image& image, BitString* target) {
  Cursor cursor(image);
  size_t block = 0;
  for (size_t left = cursor.blocks(); left > 1; left -= left / 2) {
    cursor.SeekBlock(block + left / 2);
    block += IsBelow(*target, cursor.Match(*target), cursor) ? 0 : left / 2;
  }
  cursor.SeekBlock(block);
  size_t matched = cursor.Match(*target);
  if (matched == cursor.length()) return {Bound::kUnknown};
  if (IsBelow(*target, matched, cursor)) return Above(cursor, matched, target);

  // The entry before is below the target, and shares `matched` bits with it.
  // An entry that forks later than that is below it too; one that forks earlier
  // is above it. Only one that forks just there must be compared.
  cursor.EnterBlock();
  const size_t entries =
      std::min(kBlockEntries, image.header().entries - block * kBlockEntries);
  for (size_t i = 1; i < entries; ++i) {
    const size_t shared = cursor.next_depth() - 1;
    cursor.Next();
    if (shared > matched) continue;
    if (shared < matched) return Above(cursor, shared, target);
    matched = cursor.Match(*target);
    if (matched == cursor.length()) return {Bound::kUnknown};
    if (IsBelow(*target, matched, cursor)) {
      return Above(cursor, matched, target);
    }
  }
  if (block + 1 == cursor.blocks()) return {Bound::kNone};
  cursor.SeekBlock(block + 1);
  return Above(cursor, cursor.Match(*target), target);
}

std::unique_ptr<uint64_t[]> ThinTrie(const Image& image, size_t precision) {
  Cursor cursor(image);
  std::vector<Cut> cuts(image.header().entries);
  for (uint32_t i = 0; i < cuts.size(); ++i) {
    cuts[i] = {i, static_cast<uint32_t>(cursor.next_depth())};
    MoveTo(i, &cursor);
  }
  ShareEntries(precision, &cuts);

  BitString bits = {};
  size_t next = 0;
  const auto entry_bits = [&](size_t entry, size_t) -> const BitString& {
    for (; next <= entry; ++next) {
      MoveTo(next, &cursor);
      cursor.CopyTo(&bits);
    }
    return bits;
  };
  return WriteTrie(cuts, entry_bits, precision, image.prefix(), image.code());
}

}  // namespace bloomline::seeks
