#ifndef BLOOMLINE_SEEKS_BYTE_CODE_H_
#define BLOOMLINE_SEEKS_BYTE_CODE_H_

// Turns keys into bits and keeps their order. Text uses few of the byte values,
// so most of its raw bits would tell no keys apart. A prefix code gives common
// bytes short codes instead, and bytes that do not occur none:
//
//   a 0    c 10    d 11        "cad" is 10 0 11 000...
//
// Every key goes on with zeros for ever. A byte with no code rounds the key
// down: "cb" is "ca" and then ones for ever, 10 0 111... So any string has
// bits, and a greater string never has lesser bits. That is all that the
// filter's answers rely on; a poor code only makes them less useful.

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "seeks/bit_string.h"

namespace bloomline::seeks {

using ByteCounts = std::array<uint64_t, 256>;

// A view of a table with a row for each byte from `first` on. A row has the
// byte's code at its top and the code's length in its low 4 bits. A byte with
// no code has the next code and length 0, so the rows ascend. With no rows,
// each byte is its own code.
class ByteCode {
 public:
  using Table = std::array<uint8_t, 2 * 256>;

  ByteCode() = default;
  ByteCode(const uint8_t* table, size_t first, size_t rows)
      : table_(table), first_(first), rows_(rows) {}

  // Fills `table`, unless it would cost more bits than it saves.
  static ByteCode Choose(const ByteCounts& counts, Table* table);

  const uint8_t* table() const { return table_; }
  size_t first() const { return first_; }
  size_t rows() const { return rows_; }

  // The length of the byte's code, or 0 if it has none.
  size_t Length(char byte) const {
    const size_t row = static_cast<uint8_t>(byte) - first_;
    return rows_ == 0 ? 8 : row < rows_ ? Row(row) & kLengthMask : 0;
  }

  // How many bits two different bytes share. Both must have a code.
  size_t SharedBits(uint8_t a, uint8_t b) const {
    return rows_ == 0 ? LeadingZeros(a ^ b) - 56
                      : LeadingZeros(Row(a - first_) ^ Row(b - first_)) - 48;
  }

  // Writes at least the first `count` <= kMaxBits bits of `key`.
  void Encode(std::string_view key, size_t count, BitString* bits) const;

  // Writes the least string whose bits start with those from `at` up to `end`,
  // cut to `capacity` bytes, and returns its size. Zeros must follow `end`.
  size_t Decode(const BitString& bits, size_t at, size_t end, char* bytes,
                size_t capacity) const;

 private:
  void EncodeWords(std::string_view key, size_t count, BitString* bits) const;

  static constexpr uint64_t kLengthMask = 15;

  uint64_t Row(size_t row) const {
    return internal::Load<uint16_t>(table_ + 2 * row);
  }

  const uint8_t* table_ = nullptr;
  size_t first_ = 0;
  size_t rows_ = 0;
};

}  // namespace bloomline::seeks

#endif  // BLOOMLINE_SEEKS_BYTE_CODE_H_
