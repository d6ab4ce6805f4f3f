#include "seeks/byte_code.h"

#include <algorithm>

namespace bloomline::seeks {
namespace {

// What a row has room for, beside the length.
constexpr size_t kMaxCodeBits = 12;

// Keys with more byte values than this are binary. A code would shorten their
// constant bytes, which are seldom stored, and lengthen the random ones.
constexpr size_t kMaxTextBytes = 160;

// The bytes that occur, in order.
struct Alphabet {
  size_t size = 0;
  uint8_t bytes[256];
  uint64_t counts_before[257] = {};
  uint16_t rows[256];
};

// Gives the bytes from `begin` up to `end` codes that start with the `length`
// bits at the top of `code`. Each further bit halves their count as evenly as
// it can while both halves still fit in kMaxCodeBits.
void AssignCodes(size_t begin, size_t end, size_t code, size_t length,
                 Alphabet* alphabet) {
  if (end - begin == 1) {
    alphabet->rows[begin] = static_cast<uint16_t>(code | length);
    return;
  }
  const uint64_t* before = alphabet->counts_before;
  const size_t room =
      std::min(end - begin - 1, size_t{1} << (kMaxCodeBits - 1 - length));
  size_t split = end - room;
  while (split < begin + room &&
         before[split] + before[split + 1] < before[begin] + before[end]) {
    ++split;
  }
  AssignCodes(begin, split, code, length + 1, alphabet);
  AssignCodes(split, end, code | 0x8000U >> length, length + 1, alphabet);
}

// The first 8 bytes of `key` from `at` on, with zeros after its end.
uint64_t RawWord(std::string_view key, size_t at) {
  const auto* bytes = reinterpret_cast<const uint8_t*>(key.data());
  if (at + 8 <= key.size()) {
    return __builtin_bswap64(internal::Load<uint64_t>(bytes + at));
  }
  uint64_t word = 0;
  for (size_t i = at; i < key.size(); ++i) {
    word |= uint64_t{bytes[i]} << (56 - 8 * (i - at));
  }
  return word;
}

}  // namespace

ByteCode ByteCode::Choose(const ByteCounts& counts, Table* table) {
  Alphabet alphabet;
  for (size_t byte = 0; byte < counts.size(); ++byte) {
    if (counts[byte] == 0) continue;
    const size_t i = alphabet.size++;
    alphabet.bytes[i] = static_cast<uint8_t>(byte);
    alphabet.counts_before[i + 1] = alphabet.counts_before[i] + counts[byte];
  }
  if (alphabet.size < 2 || alphabet.size > kMaxTextBytes) return {};
  AssignCodes(0, alphabet.size, 0, 0, &alphabet);

  const size_t first = alphabet.bytes[0];
  size_t rows = 0;
  uint64_t coded_bits = 0;
  for (size_t i = 0; i < alphabet.size; ++i) {
    const uint16_t row = alphabet.rows[i];
    while (first + rows < alphabet.bytes[i]) {
      internal::Store(&(*table)[2 * rows++],
                      static_cast<uint16_t>(row & ~kLengthMask));
    }
    internal::Store(&(*table)[2 * rows++], row);
    coded_bits += counts[alphabet.bytes[i]] * (row & kLengthMask);
  }
  const uint64_t raw_bits = 8 * alphabet.counts_before[alphabet.size];
  // Only about half of the counted bytes end up in entries.
  if (coded_bits + 2 * 16 * rows >= raw_bits) return {};
  return {table->data(), first, rows};
}

void ByteCode::Encode(std::string_view key, size_t count,
                      BitString* bits) const {
  EncodeWords(key, std::min(count, kMaxDepth), bits);
  if (count > kMaxDepth)
    std::fill(bits->begin() + kMaxDepth / 64, bits->end(), 0);
}

void ByteCode::EncodeWords(std::string_view key, size_t count,
                           BitString* bits) const {
  uint64_t* word = bits->data();
  uint64_t* const last = word + count / 64 + 1;
  if (rows_ == 0) {
    for (size_t at = 0; word <= last; at += 8) *word++ = RawWord(key, at);
    return;
  }
  uint64_t pending = 0;
  size_t size = 0;
  uint64_t filler = 0;
  for (size_t i = 0; i < key.size() && size < count && filler == 0; ++i) {
    const size_t byte = static_cast<uint8_t>(key[i]);
    if (byte < first_) break;
    size_t row = std::min(byte - first_, rows_ - 1);
    while ((Row(row) & kLengthMask) == 0) --row;
    if (first_ + row != byte) filler = ~uint64_t{0};
    const uint64_t code = (Row(row) & ~kLengthMask) << 48;
    const size_t length = Row(row) & kLengthMask;
    const size_t used = size % 64;
    pending |= code >> used;
    if (used + length >= 64) {
      *word++ = pending;
      pending = code << (64 - used);
    }
    size += length;
  }
  *word++ = pending | filler >> (size % 64);
  while (word <= last) *word++ = filler;
}

size_t ByteCode::Decode(const BitString& bits, size_t at, size_t end,
                        char* bytes, size_t capacity) const {
  // A key may end where only zeros are left, so those must not become bytes.
  while (end > at) {
    const size_t width = std::min<size_t>(63, end - at);
    const uint64_t last = Field(bits.data(), end - width, width);
    end -= last == 0 ? width : static_cast<size_t>(__builtin_ctzll(last));
    if (last != 0) break;
  }
  size_t size = 0;
  while (at < end && size < capacity) {
    const uint64_t next = Peek(bits.data(), at);
    if (rows_ == 0) {
      bytes[size++] = static_cast<char>(next >> 56);
      at += 8;
      continue;
    }
    const uint64_t limit = next >> 48 | kLengthMask;
    size_t row = 0;
    for (size_t left = rows_; left > 1; left -= left / 2) {
      row += Row(row + left / 2) <= limit ? left / 2 : 0;
    }
    bytes[size++] = static_cast<char>(first_ + row);
    at += Row(row) & kLengthMask;
  }
  return size;
}

}  // namespace bloomline::seeks
