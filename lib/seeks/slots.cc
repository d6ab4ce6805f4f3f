#include "seeks/slots.h"

#include <algorithm>
#include <array>

namespace bloomline::seeks {
namespace {

constexpr size_t kMaxLength = 63;

// The index counts the slots before every so many buckets. It then costs about
// 0.15 bits a slot, and a search passes two words of buckets.
constexpr size_t kIndexStride = 128;

// Each byte of the result counts the ones in that byte of `word` and in the
// lower ones. Not every x86 CPU has an instruction to count ones.
BLOOMLINE_INLINE uint64_t RunningOnes(uint64_t word) {
  word -= word >> 1 & 0x5555555555555555;
  word = (word & 0x3333333333333333) + (word >> 2 & 0x3333333333333333);
  return ((word + (word >> 4)) & 0x0F0F0F0F0F0F0F0F) * 0x0101010101010101;
}

// The place just past the first `count` zeros from `at` on.
BLOOMLINE_INLINE size_t SkipZeros(const uint64_t* words, size_t at,
                                  size_t count) {
  if (count == 0) return at;
  for (;; at += 64) {
    uint64_t zeros = ~Peek(words, at);
    const uint64_t running = RunningOnes(zeros);
    const size_t total = running >> 56;
    if (total < count) {
      count -= total;
      continue;
    }
    // Drop the zeros after the one sought: whole bytes first, then singly.
    size_t after = total - count;
    size_t dropped_bits = 0;
    for (size_t shift = 0; shift < 56; shift += 8) {
      dropped_bits += (running >> shift & 0xFF) <= after ? 8 : 0;
    }
    after -= running << 8 >> dropped_bits & 0xFF;
    for (zeros >>= dropped_bits; after > 0; --after) zeros &= zeros - 1;
    return at + 64 - dropped_bits - __builtin_ctzll(zeros);
  }
}

// Steps through the slots.
class SlotCursor {
 public:
  explicit SlotCursor(const Image& image)
      : stream_(image.stream()),
        low_width_(image.header().low_width),
        offset_width_(image.header().offset_width),
        first_(Field(stream_, 0, image.header().longest)),
        last_(Field(stream_, image.header().longest, image.header().longest)),
        lows_at_(2 * image.header().longest),
        buckets_at_(lows_at_ + image.header().entries * low_width_),
        index_at_(buckets_at_ + image.header().entries + Bucket(last_) + 1) {}

  uint64_t first() const { return first_; }
  uint64_t last() const { return last_; }

  // Moves before the bucket of `slot`, which is from first() to last().
  BLOOMLINE_INLINE void SeekBucket(uint64_t slot) {
    const size_t bucket = Bucket(slot);
    const size_t row = bucket / kIndexStride;
    const size_t slots_before =
        Field(stream_, index_at_ + row * offset_width_, offset_width_);
    const size_t at =
        SkipZeros(stream_, buckets_at_ + row * kIndexStride + slots_before,
                  bucket % kIndexStride);
    bucket_ = bucket;
    passed_ = at - buckets_at_ - bucket;
  }

  // There must be a next one.
  BLOOMLINE_INLINE uint64_t Next() {
    uint64_t marks = 0;
    while ((marks = Peek(stream_, buckets_at_ + bucket_ + passed_)) == 0) {
      bucket_ += 64;
    }
    bucket_ += LeadingZeros(marks);
    return first_ + (bucket_ << low_width_) +
           Field(stream_, lows_at_ + passed_++ * low_width_, low_width_);
  }

 private:
  size_t Bucket(uint64_t slot) const { return (slot - first_) >> low_width_; }

  const uint64_t* stream_;
  size_t low_width_;
  size_t offset_width_;
  uint64_t first_;
  uint64_t last_;
  size_t lows_at_;
  size_t buckets_at_;
  size_t index_at_;

  size_t bucket_ = 0;
  size_t passed_ = 0;  // How many slots lie behind.
};

}  // namespace

// Seeks fall where keys do. So the share of entries that collide with the one
// before at some length foretells the share of seeks that are left in doubt.
size_t ChooseSlotLength(const std::vector<Cut>& cuts, uint64_t first,
                        uint64_t last, size_t precision) {
  const size_t count = cuts.size();
  if (count < 2) return 0;
  std::array<size_t, kMaxLength + 1> collisions = {};
  for (size_t i = 1; i < count; ++i) {
    ++collisions[std::min<size_t>(cuts[i].depth - 1, kMaxLength)];
  }
  for (size_t i = kMaxLength; i > 0; --i) collisions[i - 1] += collisions[i];
  const auto range = [&](size_t length) {
    return (last >> (64 - length)) - (first >> (64 - length));
  };

  // Find the length for precision 2, where collisions are common enough to
  // count. Random keys have 4 slots each there, and an eighth of them collide.
  size_t length = 3;
  while (length <= kMaxLength &&
         (range(length) < 4 * count || collisions[length] > count / 8)) {
    ++length;
  }
  // At 16 times as many slots, a trie is as small.
  if (length > kMaxLength || range(length) > 64 * count) return 0;
  length = length + precision - 2;
  // Keys in tight clusters still collide, at over twice the rate of random
  // ones. A few collisions may be chance.
  if (length > kMaxLength || collisions[length] > (count >> precision) + 3) {
    return 0;
  }
  return length;
}

std::unique_ptr<uint64_t[]> WriteSlots(const std::vector<uint64_t>& slots,
                                       size_t length, size_t precision,
                                       std::string_view prefix,
                                       const ByteCode& code) {
  const uint64_t first = slots.front();
  const uint64_t range = slots.back() - first;
  // One or two buckets for each slot make the code shortest.
  const size_t low_width = BitWidth(range / slots.size() / 2);
  const size_t buckets = (range >> low_width) + 1;
  std::vector<size_t> index(internal::DivideRoundingUp(buckets, kIndexStride));

  Header header = {};
  header.form = Form::kSlots;
  header.entries = static_cast<uint32_t>(slots.size());
  header.longest = static_cast<uint16_t>(length);
  header.precision = static_cast<uint8_t>(precision);
  header.offset_width = static_cast<uint8_t>(BitWidth(slots.size()));
  header.low_width = static_cast<uint8_t>(low_width);
  header.stream_bits = 2 * length + slots.size() * (low_width + 1) + buckets +
                       index.size() * header.offset_width;
  uint64_t* stream = nullptr;
  auto words = Image::Allocate(header, prefix, code, &stream);

  BitWriter writer(stream, 0);
  writer.Put(first, length);
  writer.Put(slots.back(), length);
  for (const uint64_t slot : slots) {
    writer.Put((slot - first) & ((uint64_t{1} << low_width) - 1), low_width);
  }
  size_t rows = 0;
  for (size_t i = 0; i < slots.size(); ++i) {
    const size_t bucket = (slots[i] - first) >> low_width;
    const size_t at = writer.size() + bucket + i;
    stream[at / 64] |= uint64_t{1} << (63 - at % 64);
    while (rows * kIndexStride <= bucket) index[rows++] = i;
  }
  writer = BitWriter(stream, writer.size() + slots.size() + buckets);
  for (const size_t row : index) writer.Put(row, header.offset_width);
  return words;
}

std::unique_ptr<uint64_t[]> ThinSlots(const Image& image, size_t precision) {
  const Header& header = image.header();
  const size_t dropped = header.precision - precision;
  SlotCursor cursor(image);
  std::vector<uint64_t> slots(header.entries);
  for (uint64_t& slot : slots) slot = cursor.Next() >> dropped;
  slots.erase(std::unique(slots.begin(), slots.end()), slots.end());
  // A length is always above its precision, so a bit is left.
  return WriteSlots(slots, header.longest - dropped, precision, image.prefix(),
                    image.code());
}

Found SearchSlots(const Image& image, BitString* target) {
  const size_t length = image.header().longest;
  const uint64_t sought = (*target)[0] >> (64 - length);
  SlotCursor cursor(image);
  if (sought > cursor.last()) return {SeekFilter::Bound::kNone};
  uint64_t slot = cursor.first();
  if (slot < sought) cursor.SeekBucket(sought);
  while (slot < sought) slot = cursor.Next();
  if (slot == sought) return {SeekFilter::Bound::kUnknown};
  (*target)[0] = slot << (64 - length);
  (*target)[1] = 0;
  return {SeekFilter::Bound::kAbove, length - BitWidth(slot ^ sought), length};
}

}  // namespace bloomline::seeks
